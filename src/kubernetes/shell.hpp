// The parts of the scripts that are the same for every plan.
#pragma once

#include <string_view>

namespace skerry::kubernetes::shell {

inline constexpr std::string_view common = R"sh(set -eu
patience=${PATIENCE:-300}  # Seconds, for any one thing.
scratch=false
[ "${1:-}" != --delete-emptydir-data ] || scratch=true

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# soon COMMAND...: tries it until it succeeds, or patience runs out.
soon() {
  deadline=$(($(date +%s) + patience))
  until "$@"; do
    [ "$(date +%s)" -lt "$deadline" ] || return 1
    sleep 0.2
  done
}

# needs_consent WORKLOADS
needs_consent() {
  $scratch || fail "Pods of $1 would lose their emptyDir. Pass --delete-emptydir-data to go on."
}

# drain NODE
drain() {
  kubectl drain --ignore-daemonsets --delete-emptydir-data="$scratch" --timeout="${patience}s" -- "$1"
}
)sh";

inline constexpr std::string_view move_intro = R"sh(#!/bin/sh
# Makes the plan's moves one at a time, and restarts no other pod. While it runs, every node has the
# taint skerry/hold, so NO OTHER NEW POD CAN START. Each replacement is given a toleration for its
# node alone, and the scheduler still checks it. The taints go when the script ends, for any reason.
)sh";

inline constexpr std::string_view move = R"sh(
hold_all() {
  trap 'kubectl taint nodes --all skerry/hold- >/dev/null' EXIT
  trap 'exit 130' HUP INT TERM
  kubectl taint nodes --all --overwrite skerry/hold=all:NoSchedule >/dev/null
}

# hold NODE NUMBER
hold() { kubectl taint --overwrite -- "node/$1" "skerry/hold=$2:NoSchedule" >/dev/null; }

# find_pod NAMESPACE POD NODE: sets $old and $uid.
find_pod() {
  found=$(kubectl get -n "$1" -o 'jsonpath={.metadata.name} {.metadata.uid} {.spec.nodeName}' -- "pod/$2")
  [ "${found##* }" = "$3" ] || fail "$2 is no longer on $3. Plan again from a new dump."
  old=${found%% *} uid=${found#* }
  uid=${uid%% *}
}

is_gone() {
  now=$(kubectl get -n "$1" --ignore-not-found -o 'jsonpath={.metadata.uid}' "pod/$old") &&
    [ "$now" != "$uid" ]
}

try_eviction() {
  printf '{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}}' "$old" |
    kubectl create --raw "/api/v1/namespaces/$1/pods/$old/eviction" -f - >/dev/null
}

# evict NAMESPACE POD NODE: as its disruption budget allows.
evict() {
  find_pod "$@"
  soon try_eviction "$1" && soon is_gone "$1" || fail "$2 could not be evicted."
  printf 'Evicted %s from %s.\n' "$2" "$3"
}

# remove NAMESPACE POD NODE: one that is surplus, or has been replaced.
remove() {
  find_pod "$@"
  kubectl delete -n "$1" --wait=false "pod/$old"
  soon is_gone "$1" || fail "$2 did not stop."
}

# resize NAMESPACE WORKLOAD CHANGE
resize() {
  replicas=$(kubectl get -n "$1" -o 'jsonpath={.spec.replicas}' -- "$2")
  kubectl scale -n "$1" --current-replicas="$replicas" --replicas=$((replicas + $3)) -- "$2"
}

find_waiting() {
  waiting=$(kubectl get pods -n "$1" --selector="$2" --field-selector=spec.nodeName= -o name)
  [ -z "$3" ] || waiting=$(printf '%s\n' "$waiting" | grep -Fx -e "pod/$3") || return 1
  new=$(printf '%s\n' "$waiting" | sed -n '1s|^pod/||p')
  [ -n "$new" ]
}

# start NAMESPACE SELECTOR POD NODE NUMBER CONDITION: sets $new. An empty POD is any that waits.
start() {
  soon find_waiting "$@" || fail "No pod with the labels $2 waits for a node."
  pass='{"key": "skerry/hold", "value": "'$5'", "effect": "NoSchedule"}'
  kubectl patch -n "$1" "pod/$new" --type=json >/dev/null \
    -p '[{"op": "add", "path": "/spec/tolerations/-", "value": '"$pass"'}]'
  kubectl wait -n "$1" "pod/$new" --for="condition=$6" --timeout="${patience}s" >/dev/null ||
    fail "$new did not start on $4. Plan again from a new dump."
  printf 'Started %s on %s.\n' "$new" "$4"
}
)sh";

inline constexpr std::string_view roll_intro = R"sh(#!/bin/sh
# Cordons the nodes that the plan frees, applies its patches, and drains those nodes. The scheduler
# is left free. A patch makes a workload prefer its planned nodes, and RESTARTS ALL OF ITS PODS.
)sh";

inline constexpr std::string_view roll = R"sh(
cd "$(dirname "$0")"

# roll NAMESPACE WORKLOAD PATCH: a rollout that waits for room may get it from a later one.
roll() {
  kubectl patch -n "$1" --type=merge --patch-file="$3" -- "$2"
  kubectl rollout status -n "$1" --timeout="${patience}s" -- "$2" >/dev/null || true
}

# few_wait COUNT
few_wait() {
  waiting=$(kubectl get pods --all-namespaces --field-selector=spec.nodeName= -o name) &&
    [ "$(printf '%s' "$waiting" | grep -c .)" -le "$1" ]
}

# give_back COUNT NODE...: reopens nodes, while more pods than that have none.
give_back() {
  most=$1
  shift
  for node; do
    soon few_wait "$most" && return
    kubectl uncordon -- "$node"
  done
}
)sh";

}  // namespace skerry::kubernetes::shell
