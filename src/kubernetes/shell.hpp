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
# scheduler has found none and "?" if it has yet to try. Two workloads may share labels.
pods_of() {
  kubectl get pods -n "$1" --selector="$3" --sort-by=.metadata.creationTimestamp -o go-template='
{{- range .items}}{{if not (or .metadata.deletionTimestamp (eq .status.phase "Failed"))}}
{{.metadata.name}} {{or .spec.nodeName (and .status.conditions "-") "?"}}
{{- range .metadata.ownerReferences}} {{.name}}{{end}}
{{- with .metadata.labels}} {{index . "pod-template-hash"}}{{end}}{{end}}{{end}}' |
    NAME=${2#*/} awk 'BEGIN { name = ENVIRON["NAME"] }
      $1 == name || $3 == name || $3 == name "-" $4 { print $1, $2 }'
}

# try_eviction NAMESPACE: of the pod $old.
try_eviction() {
  printf '{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}}' "$old" |
    kubectl create --raw "/api/v1/namespaces/$1/pods/$old/eviction" -f - >/dev/null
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

# resize NAMESPACE WORKLOAD CHANGE
resize() {
  replicas=$(kubectl get -n "$1" -o 'jsonpath={.spec.replicas}' -- "$2")
  kubectl scale -n "$1" --current-replicas="$replicas" --replicas=$((replicas + $3)) -- "$2"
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
# Cordons the nodes that the plan frees, applies its patches, and drains those nodes. The scheduler
# is left free. A patch makes a workload prefer its planned nodes, and RESTARTS ALL OF ITS PODS.
)sh";

inline constexpr std::string_view roll = R"sh(
cd "$(dirname "$0")"

# patch NAMESPACE WORKLOAD FILE
patch() { kubectl patch -n "$1" --type=merge --patch-file="$3" -- "$2"; }

# has_ended NAMESPACE WORKLOAD SELECTOR: whether all its pods run, or one, $stuck, finds no room.
has_ended() {
  stuck=
  case $(kubectl rollout status -n "$1" --watch=false -- "$2") in
    [Ww]aiting*) stuck=$(pods_of "$@" | awk '$2 == "-" { print $1; exit }') && [ -n "$stuck" ] ;;
  esac
}

is_unstuck() { ! pods_of "$@" | grep -qFx -e "$stuck -"; }

# follow NAMESPACE WORKLOAD SELECTOR EVICTIONS: waits for a rollout. Where a new pod finds no room
# beside the old ones, the oldest is evicted, if its budget allows and for as long as that helps.
follow() {
  left=$4
  while soon has_ended "$@" && [ -n "$stuck" ] && [ "$left" -gt 0 ]; do
    left=$((left - 1))
    old=$(pods_of "$@" | awk '$2 !~ /^[-?]$/ { print $1; exit }')
    [ -n "$old" ] && try_eviction "$1" && soon is_unstuck "$@" || break
  done
}

# tidy NAMESPACE WORKLOAD SELECTOR NODES: evicts pods beyond the plan's, until one finds no room.
tidy() {
  for old in $(pods_of "$@" | NODES=$4 awk '
      BEGIN { for (n = split(ENVIRON["NODES"], nodes); n > 0; n--) seats[nodes[n]]++ }
      $2 !~ /^[-?]$/ && seats[$2]-- <= 0 { print $1 }'); do
    try_eviction "$1" && soon has_ended "$@" && [ -z "$stuck" ] || break
  done
}

few_wait() {
  waiting=$(kubectl get pods --all-namespaces --field-selector=spec.nodeName= -o name) &&
    [ "$(printf '%s' "$waiting" | grep -c .)" -le "$unplaced" ]
}

few_wait_soon() (
  patience=$((patience < 30 ? patience : 30))
  soon few_wait
)

# If a pod finds no room, some other has strayed from the plan.
settle() {
  for _ in 1 2 3 4; do
    few_wait_soon && return
    tidy_all
  done
}

# empty NODE...: drains them. If pods are then left with no node, some are opened again.
empty() {
  for node; do
    drain "$node" || { settle && drain "$node"; } || kubectl uncordon -- "$node"
  done
  settle
  for node; do
    few_wait_soon && return
    kubectl uncordon -- "$node"
  done
  few_wait_soon || fail "Some pods have no node. Plan again from a new dump."
}
)sh";

}  // namespace skerry::kubernetes::shell
