"""A real Kubernetes control plane on 127.0.0.1, with made-up nodes and no kubelet.

scripts/control-plane.sh installs its programs.
"""

import http.client
import json
import os
import secrets
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

Object = dict[str, Any]

PROGRAMS = Path(__file__).resolve().parents[2] / "build/control-plane/bin"
CLUSTER_WIDE = {"Node", "Namespace", "PersistentVolume", "RuntimeClass"}
# In the order in which a cluster is taken down.
COLLECTIONS = {
    "Deployment": "/apis/apps/v1/deployments",
    "ReplicaSet": "/apis/apps/v1/replicasets",
    "StatefulSet": "/apis/apps/v1/statefulsets",
    "DaemonSet": "/apis/apps/v1/daemonsets",
    "ControllerRevision": "/apis/apps/v1/controllerrevisions",
    "PodDisruptionBudget": "/apis/policy/v1/poddisruptionbudgets",
    "Pod": "/api/v1/pods",
    "PersistentVolumeClaim": "/api/v1/persistentvolumeclaims",
    "PersistentVolume": "/api/v1/persistentvolumes",
    "Node": "/api/v1/nodes",
}
LASTING = {
    "Namespace": "/api/v1/namespaces",
    "LimitRange": "/api/v1/limitranges",
    "RuntimeClass": "/apis/node.k8s.io/v1/runtimeclasses",
}
RUNNING = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(holds: Callable[[], Any], seconds: float = 60, pause: float = 0.05) -> Any:
    """What `holds` last gave, which is false if time ran out."""
    deadline = time.monotonic() + seconds
    while not (found := holds()) and time.monotonic() < deadline:
        time.sleep(pause)
    return found


def collection(kind: str, space: str | None) -> str:
    path = (COLLECTIONS | LASTING)[kind]
    group, plural = path.rsplit("/", 1)
    return path if kind in CLUSTER_WIDE else f"{group}/namespaces/{space or 'default'}/{plural}"


def path_of(pod: Object) -> str:
    return f"{collection('Pod', pod['metadata'].get('namespace'))}/{pod['metadata']['name']}"


class ControlPlane:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self.stack = folder, stack
        self.port, self.token = free_port(), secrets.token_hex(16)
        self.config = folder / "kubeconfig"
        self.local = threading.local()
        self.made: set[tuple[str, str | None]] = set()
        self.lasting: set[str] = set()
        path = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
        self.environment = os.environ | {
            "PATH": path,
            "KUBECONFIG": str(self.config),
            "KUBECACHEDIR": str(folder / "cache"),
            "no_proxy": "127.0.0.1",
        }

    def start(self, program: str, *arguments: str) -> None:
        log = self.stack.enter_context((self.folder / f"{program}.log").open("w"))
        command = [str(PROGRAMS / program), *arguments]
        process = subprocess.Popen(command, stdout=log, stderr=log, env=self.environment)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)

    def start_api(self) -> None:
        folder, etcd = self.folder, f"http://127.0.0.1:{free_port()}"
        peer = f"http://127.0.0.1:{free_port()}"
        self.start(
            "etcd",
            f"--data-dir={folder}/etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
        )
        key = folder / "key.pem"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        (folder / "tokens").write_text(f"{self.token},test,test,system:masters\n")
        self.start(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            f"--cert-dir={folder}",
            f"--token-auth-file={folder}/tokens",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=test",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--endpoint-reconciler-type=none",
            "--enable-priority-and-fairness=false",
            "--disable-admission-plugins="
            "ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
        )
        server = f"https://127.0.0.1:{self.port}"
        cluster = {"server": server, "certificate-authority": f"{folder}/apiserver.crt"}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.config.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", **config}))
        if not wait_for(self._is_ready, 120, 0.2):
            raise RuntimeError(f"kube-apiserver did not start; see {folder}")

    def _is_ready(self) -> bool:
        try:
            return bool(self.call("GET", "/api/v1/namespaces/default"))
        except (OSError, RuntimeError):
            self.local = threading.local()
            return False

    def start_scheduler(self, strategy: str) -> None:
        fit = {"name": "NodeResourcesFit", "args": {"scoringStrategy": {"type": strategy}}}
        profile: Object = {"pluginConfig": [fit]}
        if strategy == "MostAllocated":
            # It packs best when it looks at every node, and no score favours empty ones.
            profile["plugins"] = {
                "score": {"disabled": [{"name": "NodeResourcesBalancedAllocation"}]}
            }
            profile["percentageOfNodesToScore"] = 100
        config = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(self.config), "qps": 5000, "burst": 5000},
            "leaderElection": {"leaderElect": False},
            "podMaxBackoffSeconds": 1,
            "profiles": [profile],
        }
        (self.folder / "scheduler.json").write_text(json.dumps(config))
        self.start("kube-scheduler", f"--config={self.folder}/scheduler.json", "--secure-port=0")

    def start_controllers(self) -> None:
        self.start(
            "kube-controller-manager",
            f"--kubeconfig={self.config}",
            "--secure-port=0",
            "--leader-elect=false",
            "--kube-api-qps=2000",
            "--kube-api-burst=2000",
            "--controllers=deployment,replicaset,statefulset,daemonset,disruption",
        )
        stop = threading.Event()
        kubelets = threading.Thread(target=self._play_kubelets, args=[stop])
        kubelets.start()
        self.stack.callback(kubelets.join)
        self.stack.callback(stop.set)

    def _play_kubelets(self, stop: threading.Event) -> None:
        """Pods start and stop at once."""
        path = "/api/v1/pods?watch=1&fieldSelector=spec.nodeName!%3D&timeoutSeconds=2"
        version = ""
        while not stop.is_set():
            connection = self._connect()
            connection.request("GET", f"{path}&resourceVersion={version}", None, self._headers(""))
            for line in connection.getresponse():
                event = json.loads(line)
                pod = event["object"]
                version = pod["metadata"].get("resourceVersion", "")
                if event["type"] not in ("ADDED", "MODIFIED"):
                    continue
                uid = {"uid": pod["metadata"]["uid"]}
                if "deletionTimestamp" in pod["metadata"]:
                    options = {"gracePeriodSeconds": 0, "preconditions": uid}
                    self.call("DELETE", path_of(pod), options, allow=[404, 409])
                elif pod["status"]["phase"] == "Pending":
                    patch = RUNNING | {"metadata": uid}
                    self.call("PATCH", path_of(pod) + "/status", patch, allow=[404, 409, 422])
            connection.close()

    def _connect(self) -> http.client.HTTPSConnection:
        context = ssl.create_default_context(cafile=self.folder / "apiserver.crt")
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=context, timeout=120)

    def _headers(self, method: str) -> dict[str, str]:
        kind = "strategic-merge-patch+json" if method == "PATCH" else "json"
        return {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{kind}"}

    def call(self, method: str, path: str, body: Any = None, allow: Iterable[int] = ()) -> Any:
        if time.monotonic() > getattr(self.local, "idle_at", 0):
            self.local.connection = self._connect()
        self.local.idle_at = time.monotonic() + 30
        text = None if body is None else json.dumps(body).encode()
        self.local.connection.request(method, path, text, self._headers(method))
        response = self.local.connection.getresponse()
        reply = response.read()
        if response.status >= 300 and response.status not in allow:
            raise RuntimeError(f"{method} {path}: {response.status} {reply[:600]!r}")
        return json.loads(reply)

    def create(self, item: Object) -> Any:
        """Namespaces, LimitRanges and RuntimeClasses are made once, and never cleared."""
        kind, space = item["kind"], item["metadata"].get("namespace")
        if space:
            self.create({"kind": "Namespace", "metadata": {"name": space}})
        path = collection(kind, space)
        if kind not in LASTING:
            self.made |= {(kind, space), ("Pod", space)}
            return self.call("POST", path, item)
        if (name := f"{path}/{item['metadata']['name']}") not in self.lasting:
            self.lasting.add(name)
            self.call("POST", path, item, allow=[409])
        return None

    def delete(self, pod: Object) -> None:
        self.call("DELETE", path_of(pod), {"gracePeriodSeconds": 0})

    def pods(self, fields: str = "") -> list[Object]:
        return list(self.call("GET", f"/api/v1/pods?fieldSelector={fields}")["items"])

    def clear(self) -> None:
        made, self.made = self.made, set()
        made |= {("ReplicaSet", space) for kind, space in made if kind == "Deployment"}
        stateful = ("StatefulSet", "DaemonSet")
        made |= {("ControllerRevision", space) for kind, space in made if kind in stateful}
        # A controller that has yet to see its object go may make more.
        while made:
            for kind, space in sorted(made, key=lambda each: list(COLLECTIONS).index(each[0])):
                self.call("DELETE", collection(kind, space), {"gracePeriodSeconds": 0})
            made = {each for each in made if each[0] in ("ReplicaSet", "Pod")}
            if not any(self.call("GET", collection(*each))["items"] for each in made):
                return

    def run(self, *command: Any, **variables: str) -> subprocess.CompletedProcess[str]:
        environment = self.environment | variables
        return subprocess.run(command, capture_output=True, text=True, env=environment)


@contextmanager
def control_plane(
    folder: Path, strategy: str = "LeastAllocated", controllers: bool = False
) -> Iterator[ControlPlane]:
    with ExitStack() as stack:
        plane = ControlPlane(folder, stack)
        plane.start_api()
        plane.start_scheduler(strategy)
        if controllers:
            plane.start_controllers()
        yield plane
