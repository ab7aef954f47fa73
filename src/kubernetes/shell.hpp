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

# pods_of NAMESPACE WORKLOAD SELECTOR: the oldest first, each with its node, or else "-" if the
# scheduler has found none and "?" if it has yet to try, or "!" if it is stopping. One that is
# stopping on a dead node never will. Two workloads may share labels.
pods_of() {
  kubectl get pods -n "$1" --selector="$3" --sort-by=.metadata.creationTimestamp -o go-template='
{{- range .items}}{{if ne .status.phase "Failed"}}
{{.metadata.name}} {{if .metadata.deletionTimestamp}}!{{end}}{{or .spec.nodeName (and .status.conditions "-") "?"}}
{{- range .metadata.ownerReferences}} {{.name}}{{end}}
{{- with .metadata.labels}} {{index . "pod-template-hash"}}{{end}}{{end}}{{end}}' |
    NAME=${2#*/} DEAD=$dead awk 'BEGIN { name = ENVIRON["NAME"] }
      $2 ~ /^!/ { if (index(ENVIRON["DEAD"], " " substr($2, 2) " ")) next; $2 = "!" }
      $1 == name || $3 == name || $3 == name "-" $4 { print $1, $2 }'
}

# try_eviction NAMESPACE: of the pod $old.
try_eviction() {
  printf '{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}}' "$old" |
    kubectl create --raw "/api/v1/namespaces/$1/pods/$old/eviction" -f - >/dev/null
}

# write_off NAMESPACE POD: one on a dead node. If this is refused, Kubernetes removes it in time.
write_off() {
  old=$2
  try_eviction "$1" || true
}

# resize NAMESPACE WORKLOAD CHANGE
resize() {
  replicas=$(kubectl get -n "$1" -o 'jsonpath={.spec.replicas}' -- "$2")
  kubectl scale -n "$1" --current-replicas="$replicas" --replicas=$((replicas + $3)) -- "$2"
}

# drain NODE
drain() {
  case $dead in *" $1 "*) skip=1 ;; *) skip=0 ;; esac
  kubectl drain --ignore-daemonsets --delete-emptydir-data="$scratch" --timeout="${patience}s" \
    --skip-wait-for-delete-timeout="$skip" -- "$1"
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
hold() { kubectl taint --overwrite -- nodes "$1" "skerry/hold=$2:NoSchedule" >/dev/null; }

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

find_waiting() {
  new=$(pods_of "$@" | POD=$4 awk '$2 ~ /^[-?]$/ && (ENVIRON["POD"] == "" || ENVIRON["POD"] == $1) {
    print $1; exit }')
  [ -n "$new" ]
}

# start NAMESPACE WORKLOAD SELECTOR POD NODE NUMBER CONDITION: sets $new. POD may be empty, for any.
start() {
  soon find_waiting "$@" || fail "No pod of $2 waits for a node."
  pass='{"key": "skerry/hold", "value": "'$6'", "effect": "NoSchedule"}'
  kubectl patch -n "$1" "pod/$new" --type=json >/dev/null \
    -p '[{"op": "add", "path": "/spec/tolerations/-", "value": '"$pass"'}]'
  kubectl wait -n "$1" "pod/$new" --for="condition=$7" --timeout="${patience}s" >/dev/null ||
    fail "$new did not start on $5. Plan again from a new dump."
  printf 'Started %s on %s.\n' "$new" "$5"
}
)sh";

inline constexpr std::string_view roll_intro = R"sh(#!/bin/sh
# Applies the plan's patches, and drains the nodes that it frees. A patch makes a workload prefer its
# planned nodes, and RESTARTS ALL OF ITS PODS. The scheduler is left free, so some may land elsewhere.
# Those are restarted again, while all nodes but their own have the soft taint skerry/later. A node
# that they will not leave is shut for a while by skerry/leave. The taints go when the script ends,
# for any reason.
)sh";

inline constexpr std::string_view roll = R"sh(
cd "$(dirname "$0")"
later=skerry/later:PreferNoSchedule

# briefly COMMAND...: for what takes a moment, if it happens at all.
briefly() (
  patience=$((patience < 30 ? patience : 30))
  soon "$@"
)

# patch NAMESPACE WORKLOAD FILE
patch() { kubectl patch -n "$1" --type=merge --patch-file="$3" -- "$2"; }

# has_ended NAMESPACE WORKLOAD SELECTOR: whether all its pods run, or one, $stuck, finds no room.
# Sets $pods.
has_ended() {
  pods=$(pods_of "$@")
  stuck=$(printf '%s\n' "$pods" | awk '$2 == "-" { print $1; exit }')
  ! printf '%s\n' "$pods" | grep -q ' [?!]$' &&
    case $(kubectl rollout status -n "$1" --watch=false -- "$2" 2>/dev/null) in
      [Ww]aiting*) [ -n "$stuck" ] ;;
    esac
}

# old_set NAMESPACE WORKLOAD SELECTOR: a ReplicaSet that its rollout has yet to empty, if any.
old_set() {
  kubectl get replicasets -n "$1" --selector="$3" -o 'jsonpath={range .items[?(@.spec.replicas>0)]}
{.metadata.annotations.deployment\.kubernetes\.io/revision} {.metadata.name} {.metadata.ownerReferences[0].name}{end}' |
    sort -n | NAME=${2#*/} awk '$3 == ENVIRON["NAME"] { sets[++n] = $2 }
      END { if (n > 1) print "ReplicaSet/" sets[1] }'
}

seated() { grep -c ' [^-?!]' || true; }
is_whole() { [ "$(pods_of "$@" | seated)" -ge "$whole" ]; }

# follow NAMESPACE WORKLOAD SELECTOR: waits for a rollout. Where a new pod finds no room beside the
# old ones, one of those is evicted, if its budget allows and for as long as that helps. Its
# ReplicaSet shrinks too, or that would race for the room.
follow() {
  while soon has_ended "$@" && [ -n "$stuck" ] && [ "${2%%/*}" = Deployment ]; do
    set=$(old_set "$@") whole=$(printf '%s\n' "$pods" | seated)
    [ -n "$set" ] || break
    size=$(kubectl get -n "$1" -o 'jsonpath={.spec.replicas}' -- "$set")
    old=$(pods_of "$1" "$set" "$3" | awk '$2 ~ /^[-?]$/ { waits = 1 } first == "" { first = $1 }
      END { if (!waits) print first }')
    [ -z "$old" ] || briefly try_eviction "$1" || break
    # Its Deployment may have done this already.
    kubectl scale -n "$1" --current-replicas="$size" --replicas=$((size - 1)) -- "$set" 2>/dev/null ||
      [ -n "$old" ] || break
    if ! soon is_whole "$@"; then
      kubectl scale -n "$1" --replicas="$size" -- "$set"
      break
    fi
  done
}

# taint TAINT NODE...
taint() {
  mark=$1
  shift
  [ $# = 0 ] || kubectl taint --overwrite -- nodes "$@" "$mark" >/dev/null
}

# untaint KEY: kubectl fails for each node that lacks it, but goes on.
untaint() { kubectl taint nodes --all "skerry/$1-" >/dev/null 2>&1 || true; }

# compare SEATS WHAT: of $pods, the "strays" with their nodes, or the nodes with "room" in the plan.
# Pods on the nodes in $spared are no strays yet.
compare() {
  printf '%s\n' "$pods" | SEATS=$1 SPARED=" $spared " awk -v what="$2" '
    BEGIN { for (n = split(ENVIRON["SEATS"], w); n > 0; n -= 2) seats[w[n - 1]] = w[n] }
    $2 !~ /^[-?!]?$/ && seats[$2]-- <= 0 && !index(ENVIRON["SPARED"], " " $2 " ") {
      if (what == "strays") print $1 "/" $2
    }
    END { for (node in seats) if (what == "room" && seats[node] > 0) print node }'
}

# has_pods NAMESPACE WORKLOAD SELECTOR: likewise, once it has as many as it should.
has_pods() {
  has_ended "$@" && wanted=$(kubectl get -n "$1" -o 'jsonpath={.spec.replicas}' -- "$2") &&
    { [ -n "$stuck" ] || [ "$(printf '%s\n' "$pods" | grep -c .)" = "$wanted" ]; }
}

# replace NAMESPACE WORKLOAD SELECTOR: the pod $old, with one that starts first.
replace() {
  resize "$1" "$2" 1 || return
  if soon has_pods "$@" && [ -z "$stuck" ]; then
    kubectl annotate --overwrite -n "$1" "pod/$old" controller.kubernetes.io/pod-deletion-cost=-1000
  fi
  resize "$1" "$2" -1 || fail "$2 is left with one replica too many."
}

# stop NAMESPACE WORKLOAD SELECTOR SEATS WAY: the pod $old. The way "surge" is for a tight budget.
stop() {
  if [ "$5" = surge ]; then
    try_eviction "$1" 2>/dev/null || replace "$@"
  else
    briefly try_eviction "$1"
  fi
}

# tidy NAMESPACE WORKLOAD SELECTOR SEATS WAY: restarts the pods beyond the plan's, until one finds no
# room. SEATS are nodes, each with a count. Pods that must stay "together" leave their node as one.
tidy() {
  pods=$(pods_of "$@")
  if printf '%s\n' "$pods" | grep -q ' -$'; then
    follow "$@"
  fi
  strays=$(compare "$4" strays)
  [ -n "$strays" ] || return 0
  if $firmly || [ "$5" = together ]; then
    taint skerry/leave:NoSchedule $(printf '%s\n' "$strays" | sed 's,.*/,,' | sort -u)
  fi
  for stray in $strays; do
    strayed=$((strayed + 1))
    old=${stray%/*} room=$(compare "$4" room)
    printf '%s is on %s, off the plan.\n' "$old" "${stray#*/}"
    taint "$later-" $room
    if stop "$@"; then
      soon has_pods "$@" || stuck=$old
    else
      stuck=$old
    fi
    taint "$later" $room
    [ -z "$stuck" ] || [ "$5" = together ] || break
  done
  $firmly || [ "$5" != together ] || untaint leave
}

# schedule cordon|uncordon NODE...
schedule() {
  verb=$1
  shift
  [ $# = 0 ] || kubectl "$verb" -- "$@" >/dev/null
}

count_waiting() {
  waiting=$(kubectl get pods --all-namespaces --field-selector=spec.nodeName= -o name) &&
    waiting=$(printf '%s' "$waiting" | awk 'END { print NR }')
}

# may_wait UNPLACED KNOWN: of the pods that wait now, the plan knows of so many. The others, such as
# a DaemonSet's on a full node, will wait whatever it does.
may_wait() {
  count_waiting || fail "Cannot list the pods."
  unplaced=$(($1 + (waiting > $2 ? waiting - $2 : 0)))
}

few_wait() { count_waiting && [ "$waiting" -le "$unplaced" ]; }

# finish NODE...: strays leave the nodes that stay, for their own or else for these. That makes room
# for all that are on these, which go next. Rules of order can undo some of it, so it is repeated.
# Pods that hold each other's room would only come back, so from then on their nodes are shut until
# all have left.
finish() {
  set -f
  # Only what is open now may be opened again.
  open=$(kubectl get nodes --field-selector=spec.unschedulable=false -o name | sed 's,.*/,,' |
    FREED=" $* " awk 'index(ENVIRON["FREED"], " " $1 " ")')
  trap 'untaint later; untaint leave' EXIT
  trap 'exit 130' HUP INT TERM
  kubectl taint nodes --all --overwrite "$later" >/dev/null
  taint "$later-" "$@"
  for firmly in false true true true; do
    spared=$*
    tidy_all
    if $firmly; then
      untaint leave
      briefly few_wait || true
      firmly=false
      tidy_all
    fi
    schedule cordon "$@"
    strayed=0 spared=
    tidy_all
    [ "$strayed" != 0 ] || ! few_wait || break
    schedule uncordon $open
  done
  untaint later
  schedule cordon "$@"
  kept=
  for node; do
    drain "$node" || kept="$kept $node"
  done
  for node in $open; do
    briefly few_wait && break
    kept="$kept $node"
    schedule uncordon "$node"
  done
  briefly few_wait || fail "Some pods have no node. Plan again from a new dump."
  [ -z "$kept" ] || fail "Still in use:$kept. Plan again from a new dump."
}
)sh";

}  // namespace skerry::kubernetes::shell
