// Where a pod's volumes let it run.
#include <algorithm>

#include "kubernetes/draft.hpp"

namespace skerry::kubernetes {
namespace {

/// The volume that the claim has, or the like of the one that it will get.
const Volume* volume_of(const Objects& objects, const Claim& claim) {
  if (!claim.volume.empty()) {
    const auto found = objects.volumes.find(claim.volume);
    return found == objects.volumes.end() ? nullptr : &found->second;
  }
  for (const auto& [name, each] : objects.storage_classes) {
    if ((claim.storage_class ? name == claim.storage_class : each.is_default) && each.follows_pod) {
      return &each.volume;
    }
  }
  return nullptr;
}

}  // namespace

void add_storage(Draft& draft) {
  const Objects& objects = draft.objects;
  const auto name_of = [&](const Replica& replica, const std::string& claim) {
    return Name{draft.cluster.workloads[replica.traits.workload].object.space, claim};
  };
  std::map<Name, int> users;
  for (Replica& replica : draft.replicas) {
    std::ranges::sort(replica.claims);
    replica.claims.erase(std::ranges::unique(replica.claims).begin(), replica.claims.end());
    for (const std::string& claim : replica.claims) {
      ++users[name_of(replica, claim)];
    }
  }
  for (Replica& replica : draft.replicas) {
    Storage storage;
    for (const std::string& name : replica.claims) {
      const auto found = objects.claims.find(name_of(replica, name));
      if (found == objects.claims.end()) {
        storage.unmodelled = "its PersistentVolumeClaim is not in the input";
        continue;
      }
      const Claim& claim = found->second;
      const Volume* volume = volume_of(objects, claim);
      storage.one_node = storage.one_node || claim.one_node;
      if (volume == nullptr) {
        storage.unmodelled = claim.volume.empty()
                                 ? "its PersistentVolumeClaim is not bound, and no StorageClass in "
                                   "the input makes a volume where the pod goes"
                                 : "its PersistentVolume is not in the input";
        continue;
      }
      if (users[found->first] > 1 &&
          (claim.one_node || (claim.volume.empty() && replica.pod.node == nowhere))) {
        storage.unmodelled = "it shares a volume that is ReadWriteOnce, or not yet made";
      }
      std::ranges::copy(volume->nodes, std::back_inserter(storage.nodes));
      if (!volume->driver.empty()) {
        ++storage.attachments[volume->driver];
      }
    }
    if (!storage.attachments.empty() && objects.attach_limits.empty()) {
      draft.remark("The input has no CSINodes, so no limit on attached volumes is known for these",
                   replica.traits.workload);
    }
    replica.traits.storage = &*draft.storages.insert(std::move(storage)).first;
  }
}

}  // namespace skerry::kubernetes
