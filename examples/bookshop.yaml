# A bookshop on eight nodes, as `kubectl get nodes,deployments,pods,pdb -A -o yaml` would list it,
# cut down to the fields that matter.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: east}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: east}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: east}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-4, labels: {kubernetes.io/hostname: node-4, topology.kubernetes.io/zone: east}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-5, labels: {kubernetes.io/hostname: node-5, topology.kubernetes.io/zone: west}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-6, labels: {kubernetes.io/hostname: node-6, topology.kubernetes.io/zone: west}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-7, labels: {kubernetes.io/hostname: node-7, topology.kubernetes.io/zone: west}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: node-8, labels: {kubernetes.io/hostname: node-8, topology.kubernetes.io/zone: west}}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: checkout, namespace: shop}
    spec: {minAvailable: 1, selector: {matchLabels: {app: checkout}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: shop}
    spec:
      replicas: 4
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: &web
          containers: [{name: web, image: web, resources: {requests: {cpu: 500m, memory: 512Mi}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: web-6b7f-1, namespace: shop, labels: {app: web, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6b7f, controller: true}]}
    spec: {<<: *web, nodeName: node-1}
    status: &running {phase: Running, conditions: [{type: Ready, status: "True"}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: web-6b7f-2, namespace: shop, labels: {app: web, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6b7f, controller: true}]}
    spec: {<<: *web, nodeName: node-4}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: web-6b7f-3, namespace: shop, labels: {app: web, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6b7f, controller: true}]}
    spec: {<<: *web, nodeName: node-7}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: web-6b7f-4, namespace: shop, labels: {app: web, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6b7f, controller: true}]}
    spec: {<<: *web, nodeName: node-2}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: search, namespace: shop}
    spec:
      replicas: 3
      selector: {matchLabels: {app: search}}
      template:
        metadata: {labels: {app: search}}
        spec: &search
          containers: [{name: search, image: search, resources: {requests: {cpu: 700m, memory: 2048Mi}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: search-6b7f-1, namespace: shop, labels: {app: search, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: search-6b7f, controller: true}]}
    spec: {<<: *search, nodeName: node-5}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: search-6b7f-2, namespace: shop, labels: {app: search, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: search-6b7f, controller: true}]}
    spec: {<<: *search, nodeName: node-8}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: search-6b7f-3, namespace: shop, labels: {app: search, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: search-6b7f, controller: true}]}
    spec: {<<: *search, nodeName: node-3}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: basket, namespace: shop}
    spec:
      replicas: 3
      selector: {matchLabels: {app: basket}}
      template:
        metadata: {labels: {app: basket}}
        spec: &basket
          containers: [{name: basket, image: basket, resources: {requests: {cpu: 400m, memory: 768Mi}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: basket-6b7f-1, namespace: shop, labels: {app: basket, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: basket-6b7f, controller: true}]}
    spec: {<<: *basket, nodeName: node-6}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: basket-6b7f-2, namespace: shop, labels: {app: basket, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: basket-6b7f, controller: true}]}
    spec: {<<: *basket, nodeName: node-1}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: basket-6b7f-3, namespace: shop, labels: {app: basket, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: basket-6b7f, controller: true}]}
    spec: {<<: *basket, nodeName: node-4}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: checkout, namespace: shop}
    spec:
      replicas: 2
      selector: {matchLabels: {app: checkout}}
      template:
        metadata: {labels: {app: checkout}}
        spec: &checkout
          containers: [{name: checkout, image: checkout, resources: {requests: {cpu: 600m, memory: 1024Mi}}}]
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {labelSelector: {matchLabels: {app: checkout}}, topologyKey: kubernetes.io/hostname}
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: checkout-6b7f-1, namespace: shop, labels: {app: checkout, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-6b7f, controller: true}]}
    spec: {<<: *checkout, nodeName: node-7}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: checkout-6b7f-2, namespace: shop, labels: {app: checkout, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-6b7f, controller: true}]}
    spec: {<<: *checkout, nodeName: node-2}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: stock, namespace: shop}
    spec:
      replicas: 2
      selector: {matchLabels: {app: stock}}
      template:
        metadata: {labels: {app: stock}}
        spec: &stock
          containers: [{name: stock, image: stock, resources: {requests: {cpu: 300m, memory: 512Mi}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: stock-6b7f-1, namespace: shop, labels: {app: stock, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: stock-6b7f, controller: true}]}
    spec: {<<: *stock, nodeName: node-5}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: stock-6b7f-2, namespace: shop, labels: {app: stock, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: stock-6b7f, controller: true}]}
    spec: {<<: *stock, nodeName: node-8}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: mailer, namespace: shop}
    spec:
      replicas: 1
      selector: {matchLabels: {app: mailer}}
      template:
        metadata: {labels: {app: mailer}}
        spec: &mailer
          containers: [{name: mailer, image: mailer, resources: {requests: {cpu: 200m, memory: 256Mi}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: mailer-6b7f-1, namespace: shop, labels: {app: mailer, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: mailer-6b7f, controller: true}]}
    spec: {<<: *mailer, nodeName: node-3}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: covers, namespace: shop}
    spec:
      replicas: 3
      selector: {matchLabels: {app: covers}}
      template:
        metadata: {labels: {app: covers}}
        spec: &covers
          containers: [{name: covers, image: covers, resources: {requests: {cpu: 500m, memory: 1536Mi}}}]
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: covers-6b7f-1, namespace: shop, labels: {app: covers, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: covers-6b7f, controller: true}]}
    spec: {<<: *covers, nodeName: node-6}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: covers-6b7f-2, namespace: shop, labels: {app: covers, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: covers-6b7f, controller: true}]}
    spec: {<<: *covers, nodeName: node-1}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: covers-6b7f-3, namespace: shop, labels: {app: covers, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: covers-6b7f, controller: true}]}
    spec: {<<: *covers, nodeName: node-4}
    status: *running
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cache, namespace: shop}
    spec:
      replicas: 2
      selector: {matchLabels: {app: cache}}
      template:
        metadata: {labels: {app: cache}}
        spec: &cache
          containers: [{name: cache, image: cache, resources: {requests: {cpu: 250m, memory: 3072Mi}}}]
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {labelSelector: {matchLabels: {app: cache}}, topologyKey: kubernetes.io/hostname}
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: cache-6b7f-1, namespace: shop, labels: {app: cache, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cache-6b7f, controller: true}]}
    spec: {<<: *cache, nodeName: node-7}
    status: *running
  - apiVersion: v1
    kind: Pod
    metadata:
      {name: cache-6b7f-2, namespace: shop, labels: {app: cache, pod-template-hash: 6b7f},
       ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cache-6b7f, controller: true}]}
    spec: {<<: *cache, nodeName: node-2}
    status: *running
