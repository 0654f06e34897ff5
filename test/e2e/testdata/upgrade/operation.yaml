admissionPolicyUID: 1da555e2-73db-4461-a949-8822485229a8
capturedAt: "2026-12-31T08:08:32Z"
objects:
- apiVersion: v1
  data:
    value: "1"
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-operation_dev:/ConfigMap:upgrade-operation/dev
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"1"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-operation_dev:/ConfigMap:upgrade-operation/dev"},"name":"dev","namespace":"upgrade-operation"}}
    creationTimestamp: "2026-12-31T08:08:26Z"
    name: dev
    namespace: upgrade-operation
    resourceVersion: "793"
    uid: 68a33a34-ef8f-409c-bcee-e70c519c5ec9
- apiVersion: v1
  data:
    value: "2"
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-operation_done:/ConfigMap:upgrade-operation/done
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"2"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-operation_done:/ConfigMap:upgrade-operation/done"},"name":"done","namespace":"upgrade-operation"}}
    creationTimestamp: "2026-12-31T08:08:10Z"
    name: done
    namespace: upgrade-operation
    resourceVersion: "451"
    uid: 3dc1ade8-077e-4984-ab7e-b769d3f8a8c5
- apiVersion: v1
  data:
    value: "1"
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-operation_elsewhere:/ConfigMap:upgrade-operation/elsewhere
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"1"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-operation_elsewhere:/ConfigMap:upgrade-operation/elsewhere"},"name":"elsewhere","namespace":"upgrade-operation"}}
    creationTimestamp: "2026-12-31T08:08:15Z"
    name: elsewhere
    namespace: upgrade-operation
    resourceVersion: "501"
    uid: 3161c4f8-5433-4cc7-9fb4-da820f9e2966
- apiVersion: v1
  data:
    value: hello
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-operation_shop:/ConfigMap:upgrade-operation/shop
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"hello"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-operation_shop:/ConfigMap:upgrade-operation/shop"},"name":"shop","namespace":"upgrade-operation"}}
    creationTimestamp: "2026-12-31T08:08:18Z"
    name: shop
    namespace: upgrade-operation
    resourceVersion: "572"
    uid: 6d0128da-ec93-4472-8bef-343e26907fca
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-operation_shop:apps/Deployment:upgrade-operation/shop
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-operation_shop:apps/Deployment:upgrade-operation/shop"},"name":"shop","namespace":"upgrade-operation"},"spec":{"selector":{"matchLabels":{"app":"shop"}},"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"works"},"labels":{"app":"shop"}},"spec":{"containers":[{"image":"registry.example.com/shop:v2","name":"main"}]}}}}
    creationTimestamp: "2026-12-31T08:08:18Z"
    generation: 2
    name: shop
    namespace: upgrade-operation
    resourceVersion: "688"
    uid: 9e05f4bb-c799-40bd-9080-966b8eab763e
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: shop
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          sandbox.syncjob.argoproj.io/behavior: works
        labels:
          app: shop
      spec:
        containers:
        - image: registry.example.com/shop:v2
          imagePullPolicy: IfNotPresent
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 1
    conditions:
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-operation_slow:apps/Deployment:upgrade-operation/web
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-operation_slow:apps/Deployment:upgrade-operation/web"},"name":"web","namespace":"upgrade-operation"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"stuck"},"labels":{"app":"web"}},"spec":{"containers":[{"image":"web:1","name":"main"}]}}}}
    creationTimestamp: "2026-12-31T08:08:28Z"
    generation: 1
    name: web
    namespace: upgrade-operation
    resourceVersion: "845"
    uid: d7ecbb6c-cace-45a2-b9cb-12321e5700d3
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        annotations:
          sandbox.syncjob.argoproj.io/behavior: stuck
        labels:
          app: web
      spec:
        containers:
        - image: web:1
          imagePullPolicy: IfNotPresent
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - lastTransitionTime: null
      lastUpdateTime: null
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    updatedReplicas: 1
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      argocd.argoproj.io/hook: PreSync
      argocd.argoproj.io/tracking-id: upgrade-operation_canary:batch/Job:upgrade-operation/canary-gate
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{"argocd.argoproj.io/hook":"PreSync","argocd.argoproj.io/tracking-id":"upgrade-operation_canary:batch/Job:upgrade-operation/canary-gate"},"finalizers":["argocd.argoproj.io/hook-finalizer"],"name":"canary-gate","namespace":"upgrade-operation"},"spec":{"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"stuck"}},"spec":{"containers":[{"image":"hook","name":"main"}],"restartPolicy":"Never"}}}}
    creationTimestamp: "2026-12-31T08:08:27Z"
    finalizers:
    - argocd.argoproj.io/hook-finalizer
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 62cb2114-0052-46f2-ac4b-5a7955cb94d3
      batch.kubernetes.io/job-name: canary-gate
      controller-uid: 62cb2114-0052-46f2-ac4b-5a7955cb94d3
      job-name: canary-gate
    name: canary-gate
    namespace: upgrade-operation
    resourceVersion: "831"
    uid: 62cb2114-0052-46f2-ac4b-5a7955cb94d3
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 62cb2114-0052-46f2-ac4b-5a7955cb94d3
    suspend: false
    template:
      metadata:
        annotations:
          sandbox.syncjob.argoproj.io/behavior: stuck
        labels:
          batch.kubernetes.io/controller-uid: 62cb2114-0052-46f2-ac4b-5a7955cb94d3
          batch.kubernetes.io/job-name: canary-gate
          controller-uid: 62cb2114-0052-46f2-ac4b-5a7955cb94d3
          job-name: canary-gate
      spec:
        containers:
        - image: hook
          imagePullPolicy: Always
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    active: 1
    startTime: "2026-12-31T08:08:27Z"
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      argocd.argoproj.io/hook: PreSync
      argocd.argoproj.io/tracking-id: upgrade-operation_held:batch/Job:upgrade-operation/held-gate
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{"argocd.argoproj.io/hook":"PreSync","argocd.argoproj.io/tracking-id":"upgrade-operation_held:batch/Job:upgrade-operation/held-gate"},"finalizers":["argocd.argoproj.io/hook-finalizer"],"name":"held-gate","namespace":"upgrade-operation"},"spec":{"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"stuck"}},"spec":{"containers":[{"image":"hook","name":"main"}],"restartPolicy":"Never"}}}}
    creationTimestamp: "2026-12-31T08:08:26Z"
    finalizers:
    - argocd.argoproj.io/hook-finalizer
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: c83c4465-dc15-435c-a9b4-2fb1c7d6139d
      batch.kubernetes.io/job-name: held-gate
      controller-uid: c83c4465-dc15-435c-a9b4-2fb1c7d6139d
      job-name: held-gate
    name: held-gate
    namespace: upgrade-operation
    resourceVersion: "791"
    uid: c83c4465-dc15-435c-a9b4-2fb1c7d6139d
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: c83c4465-dc15-435c-a9b4-2fb1c7d6139d
    suspend: false
    template:
      metadata:
        annotations:
          sandbox.syncjob.argoproj.io/behavior: stuck
        labels:
          batch.kubernetes.io/controller-uid: c83c4465-dc15-435c-a9b4-2fb1c7d6139d
          batch.kubernetes.io/job-name: held-gate
          controller-uid: c83c4465-dc15-435c-a9b4-2fb1c7d6139d
          job-name: held-gate
      spec:
        containers:
        - image: hook
          imagePullPolicy: Always
          name: main
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    active: 1
    startTime: "2026-12-31T08:08:26Z"
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 7
    name: canary
    namespace: upgrade-operation
    resourceVersion: "826"
    uid: f4c3c3bb-a1b4-4b2b-b700-c50d8a845b1a
  operation:
    info:
    - name: ApplicationSync
      value: mid-step-canary--4e51648e70
    - name: syncjob.argoproj.io/uid
      value: cbdac8e7-1e81-4c5e-b555-7cac5d7ed3b1
    initiatedBy:
      username: syncjob:mid-step-canary--4e51648e70:cbdac8e7-1e81-4c5e-b555-7cac5d7ed3b1
    retry: {}
    sync:
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      syncStrategy:
        hook: {}
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: canary
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:08Z"
      status: Missing
    operationState:
      message: waiting for completion of hook batch/Job/canary-gate
      operation:
        info:
        - name: ApplicationSync
          value: mid-step-canary--4e51648e70
        - name: syncjob.argoproj.io/uid
          value: cbdac8e7-1e81-4c5e-b555-7cac5d7ed3b1
        initiatedBy:
          username: syncjob:mid-step-canary--4e51648e70:cbdac8e7-1e81-4c5e-b555-7cac5d7ed3b1
        retry: {}
        sync:
          revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
          syncStrategy:
            hook: {}
      phase: Running
      startedAt: "2026-12-31T08:08:26Z"
      syncResult:
        resources:
        - group: batch
          hookPhase: Running
          hookType: PreSync
          images:
          - hook
          kind: Job
          message: job.batch/canary-gate created
          name: canary-gate
          namespace: upgrade-operation
          status: Synced
          syncPhase: PreSync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: canary
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:24Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: canary
      namespace: upgrade-operation
      status: OutOfSync
      version: v1
    - group: batch
      hook: true
      kind: Job
      name: canary-gate
      namespace: upgrade-operation
      requiresPruning: true
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: canary
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 9
    name: dev
    namespace: upgrade-operation
    resourceVersion: "810"
    uid: db3097d3-df12-4d4f-bc16-237a6159d346
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: dev
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:26Z"
      status: Healthy
    history:
    - deployStartedAt: "2026-12-31T08:08:25Z"
      deployedAt: "2026-12-31T08:08:26Z"
      id: 0
      initiatedBy:
        username: syncjob:awaiting-approval-dev--5acf30a4d2:b6f4cd31-c71d-43c9-85e9-aa8193070b7f
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      source:
        path: dev
        repoURL: file:///tmp/syncjob-upgrade/operation-apps
        targetRevision: main
    operationState:
      finishedAt: "2026-12-31T08:08:26Z"
      message: successfully synced (all tasks run)
      operation:
        info:
        - name: ApplicationSync
          value: awaiting-approval-dev--5acf30a4d2
        - name: syncjob.argoproj.io/uid
          value: b6f4cd31-c71d-43c9-85e9-aa8193070b7f
        initiatedBy:
          username: syncjob:awaiting-approval-dev--5acf30a4d2:b6f4cd31-c71d-43c9-85e9-aa8193070b7f
        retry: {}
        sync:
          revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
          syncStrategy:
            hook: {}
      phase: Succeeded
      startedAt: "2026-12-31T08:08:25Z"
      syncResult:
        resources:
        - group: ""
          hookPhase: Running
          kind: ConfigMap
          message: configmap/dev created
          name: dev
          namespace: upgrade-operation
          status: Synced
          syncPhase: Sync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: dev
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:27Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: dev
      namespace: upgrade-operation
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: dev
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:04Z"
    generation: 16
    name: done
    namespace: upgrade-operation
    resourceVersion: "470"
    uid: c3d927a7-5093-4d8a-8444-0f8533a1e280
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: done
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:10Z"
      status: Healthy
    history:
    - deployStartedAt: "2026-12-31T08:08:09Z"
      deployedAt: "2026-12-31T08:08:10Z"
      id: 0
      initiatedBy:
        username: syncjob:first:cb89c0ce-19e0-46f5-9475-4d85b3325015
      revision: 461a3bc84113bcbf00a8e49003c54c739b226983
      source:
        path: done
        repoURL: file:///tmp/syncjob-upgrade/operation-apps
        targetRevision: main
    - deployStartedAt: "2026-12-31T08:08:12Z"
      deployedAt: "2026-12-31T08:08:13Z"
      id: 1
      initiatedBy:
        username: syncjob:released-done--ce6ffbf776:cc2ed191-a4e0-4f13-8c23-a7db727d64fe
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      source:
        path: done
        repoURL: file:///tmp/syncjob-upgrade/operation-apps
        targetRevision: main
    operationState:
      finishedAt: "2026-12-31T08:08:13Z"
      message: successfully synced (all tasks run)
      operation:
        info:
        - name: ApplicationSync
          value: released-done--ce6ffbf776
        - name: syncjob.argoproj.io/uid
          value: cc2ed191-a4e0-4f13-8c23-a7db727d64fe
        initiatedBy:
          username: syncjob:released-done--ce6ffbf776:cc2ed191-a4e0-4f13-8c23-a7db727d64fe
        retry: {}
        sync:
          revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
          syncStrategy:
            hook: {}
      phase: Succeeded
      startedAt: "2026-12-31T08:08:12Z"
      syncResult:
        resources:
        - group: ""
          hookPhase: Running
          kind: ConfigMap
          message: configmap/done configured
          name: done
          namespace: upgrade-operation
          status: Synced
          syncPhase: Sync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: done
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:13Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: done
      namespace: upgrade-operation
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: done
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:07Z"
    generation: 8
    name: elsewhere
    namespace: upgrade-operation
    resourceVersion: "521"
    uid: ec9776d2-edd4-4044-921d-ea96ad8ed229
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: elsewhere
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:15Z"
      status: Healthy
    history:
    - deployStartedAt: "2026-12-31T08:08:15Z"
      deployedAt: "2026-12-31T08:08:15Z"
      id: 0
      initiatedBy:
        username: somebody
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      source:
        path: elsewhere
        repoURL: file:///tmp/syncjob-upgrade/operation-apps
        targetRevision: main
    operationState:
      finishedAt: "2026-12-31T08:08:15Z"
      message: successfully synced (all tasks run)
      operation:
        initiatedBy:
          username: somebody
        retry: {}
        sync:
          syncStrategy:
            hook: {}
      phase: Succeeded
      startedAt: "2026-12-31T08:08:15Z"
      syncResult:
        resources:
        - group: ""
          hookPhase: Running
          kind: ConfigMap
          message: configmap/elsewhere created
          name: elsewhere
          namespace: upgrade-operation
          status: Synced
          syncPhase: Sync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: elsewhere
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:16Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: elsewhere
      namespace: upgrade-operation
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: elsewhere
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 6
    name: held
    namespace: upgrade-operation
    resourceVersion: "788"
    uid: 0b4713bd-3d2a-4408-881e-a26199782d60
  operation:
    info:
    - name: ApplicationSync
      value: syncing
    - name: syncjob.argoproj.io/uid
      value: 64a29d8c-6de2-4ded-be0d-3909e9df8cca
    initiatedBy:
      username: syncjob:syncing:64a29d8c-6de2-4ded-be0d-3909e9df8cca
    retry: {}
    sync:
      syncStrategy:
        hook: {}
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: held
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:08Z"
      status: Missing
    operationState:
      message: waiting for completion of hook batch/Job/held-gate
      operation:
        info:
        - name: ApplicationSync
          value: syncing
        - name: syncjob.argoproj.io/uid
          value: 64a29d8c-6de2-4ded-be0d-3909e9df8cca
        initiatedBy:
          username: syncjob:syncing:64a29d8c-6de2-4ded-be0d-3909e9df8cca
        retry: {}
        sync:
          syncStrategy:
            hook: {}
      phase: Running
      startedAt: "2026-12-31T08:08:24Z"
      syncResult:
        resources:
        - group: batch
          hookPhase: Running
          hookType: PreSync
          images:
          - hook
          kind: Job
          message: job.batch/held-gate created
          name: held-gate
          namespace: upgrade-operation
          status: Synced
          syncPhase: PreSync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: held
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:08Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: held
      namespace: upgrade-operation
      status: OutOfSync
      version: v1
    - group: batch
      hook: true
      kind: Job
      name: held-gate
      namespace: upgrade-operation
      requiresPruning: true
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: held
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 2
    name: prod
    namespace: upgrade-operation
    resourceVersion: "332"
    uid: d7b1a675-2dc0-41f9-a75b-8af77faf5b50
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: prod
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:08Z"
      status: Missing
    reconciledAt: "2026-12-31T08:08:08Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: prod
      namespace: upgrade-operation
      status: OutOfSync
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: prod
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 2
    name: rest
    namespace: upgrade-operation
    resourceVersion: "355"
    uid: c787745c-2e1f-42c6-a98c-f0abe33709f2
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: rest
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:09Z"
      status: Missing
    reconciledAt: "2026-12-31T08:08:09Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: rest
      namespace: upgrade-operation
      status: OutOfSync
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: rest
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:09Z"
    generation: 17
    name: shop
    namespace: upgrade-operation
    resourceVersion: "695"
    uid: 1089267f-7878-423b-afeb-6b4028f5e88b
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      helm:
        releaseName: shop
      path: chart
      repoURL: file:///tmp/syncjob-upgrade/operation-shop
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:23Z"
      status: Healthy
    history:
    - deployStartedAt: "2026-12-31T08:08:16Z"
      deployedAt: "2026-12-31T08:08:18Z"
      id: 0
      initiatedBy:
        username: syncjob:follow-shop--cc20e5a081:5d25398f-f09e-456e-9df3-35704d171589
      revision: c88dbb5ba73a39263a2ea452803413c540272298
      source:
        helm:
          releaseName: shop
        path: chart
        repoURL: file:///tmp/syncjob-upgrade/operation-shop
        targetRevision: main
    - deployStartedAt: "2026-12-31T08:08:21Z"
      deployedAt: "2026-12-31T08:08:22Z"
      id: 1
      initiatedBy:
        username: syncjob:follow-shop--b3f2973c8a:ba17ba4a-081e-45e8-8f40-ada0cf238f1b
      revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
      source:
        helm:
          releaseName: shop
        path: chart
        repoURL: file:///tmp/syncjob-upgrade/operation-shop
        targetRevision: main
    operationState:
      finishedAt: "2026-12-31T08:08:22Z"
      message: successfully synced (all tasks run)
      operation:
        info:
        - name: ApplicationSync
          value: follow-shop--b3f2973c8a
        - name: syncjob.argoproj.io/uid
          value: ba17ba4a-081e-45e8-8f40-ada0cf238f1b
        - name: Reason
          value: 'Policy follow: NewRevision'
        initiatedBy:
          username: syncjob:follow-shop--b3f2973c8a:ba17ba4a-081e-45e8-8f40-ada0cf238f1b
        retry: {}
        sync:
          revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
          syncStrategy:
            hook: {}
      phase: Succeeded
      startedAt: "2026-12-31T08:08:21Z"
      syncResult:
        resources:
        - group: ""
          hookPhase: Running
          kind: ConfigMap
          message: configmap/shop unchanged
          name: shop
          namespace: upgrade-operation
          status: Synced
          syncPhase: Sync
          version: v1
        - group: apps
          hookPhase: Running
          images:
          - registry.example.com/shop:v2
          kind: Deployment
          message: deployment.apps/shop configured
          name: shop
          namespace: upgrade-operation
          status: Synced
          syncPhase: Sync
          version: v1
        revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
        source:
          helm:
            releaseName: shop
          path: chart
          repoURL: file:///tmp/syncjob-upgrade/operation-shop
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:23Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: shop
      namespace: upgrade-operation
      status: Synced
      version: v1
    - group: apps
      kind: Deployment
      name: shop
      namespace: upgrade-operation
      status: Synced
      version: v1
    sourceType: Helm
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          helm:
            releaseName: shop
          path: chart
          repoURL: file:///tmp/syncjob-upgrade/operation-shop
          targetRevision: main
      revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 8
    name: slow
    namespace: upgrade-operation
    resourceVersion: "849"
    uid: ab8a7153-f245-4156-be01-159b352798fb
  spec:
    destination:
      namespace: upgrade-operation
      server: https://kubernetes.default.svc
    project: default
    source:
      path: slow
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:28Z"
      message: Caused by apps/Deployment:upgrade-operation/web
      status: Progressing
    history:
    - deployStartedAt: "2026-12-31T08:08:27Z"
      deployedAt: "2026-12-31T08:08:28Z"
      id: 0
      initiatedBy:
        username: syncjob:waiting-for-health:3e3a43e4-a5b7-4311-a4aa-39df44e6de5b
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      source:
        path: slow
        repoURL: file:///tmp/syncjob-upgrade/operation-apps
        targetRevision: main
    operationState:
      finishedAt: "2026-12-31T08:08:28Z"
      message: successfully synced (all tasks run)
      operation:
        info:
        - name: ApplicationSync
          value: waiting-for-health
        - name: syncjob.argoproj.io/uid
          value: 3e3a43e4-a5b7-4311-a4aa-39df44e6de5b
        initiatedBy:
          username: syncjob:waiting-for-health:3e3a43e4-a5b7-4311-a4aa-39df44e6de5b
        retry: {}
        sync:
          syncStrategy:
            hook: {}
      phase: Succeeded
      startedAt: "2026-12-31T08:08:27Z"
      syncResult:
        resources:
        - group: apps
          hookPhase: Running
          images:
          - web:1
          kind: Deployment
          message: deployment.apps/web created
          name: web
          namespace: upgrade-operation
          status: Synced
          syncPhase: Sync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: slow
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:28Z"
    resourceHealthSource: appTree
    resources:
    - group: apps
      kind: Deployment
      name: web
      namespace: upgrade-operation
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-operation
          server: https://kubernetes.default.svc
        source:
          path: slow
          repoURL: file:///tmp/syncjob-upgrade/operation-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:24Z"
    generation: 1
    labels:
      syncjob.argoproj.io/role: sync
      syncjob.argoproj.io/sequence: awaiting-approval
      syncjob.argoproj.io/step: dev
    name: awaiting-approval-dev--5acf30a4d2
    namespace: upgrade-operation
    ownerReferences:
    - apiVersion: syncjob.argoproj.io/v1alpha1
      controller: true
      kind: ApplicationSyncSequence
      name: awaiting-approval
      uid: c594301c-43b6-4e22-93c6-66c39e29a4bb
    resourceVersion: "827"
    uid: b6f4cd31-c71d-43c9-85e9-aa8193070b7f
  spec:
    application: dev
    promotion: {}
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:27Z"
      message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:27Z"
      message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 2s
    finishedAt: "2026-12-31T08:08:27Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:26Z"
      since: "2026-12-31T08:08:27.208Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "dev".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:25.070Z"
    - attempt: 1
      message: Argo CD is syncing Application "dev".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:25.217Z"
    - attempt: 1
      message: Synced Application "dev" to 0d9ef6c. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:27.013Z"
    - attempt: 1
      message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:27.208Z"
    message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "729"
        uid: db3097d3-df12-4d4f-bc16-237a6159d346
      initiator: syncjob:awaiting-approval-dev--5acf30a4d2:b6f4cd31-c71d-43c9-85e9-aa8193070b7f
      requestDigest: c61b73743f7e1ae3
      requestedAt: "2026-12-31T08:08:25.070Z"
      requestedRevisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:27.013Z"
      sourceDigest: 9fbb07ed2f7f83f8
      startedAt: "2026-12-31T08:08:25Z"
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:24.876Z"
      ticket: "742"
    reason: Healthy
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/dev created
      name: dev
      namespace: upgrade-operation
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:25Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:15Z"
    generation: 1
    labels:
      syncjob.argoproj.io/observed: "true"
    name: elsewhere-observed--c8b3e12c6e
    namespace: upgrade-operation
    resourceVersion: "513"
    uid: 449f0a44-b0be-47f7-9499-fd4a00dc1026
  spec:
    application: elsewhere
    dryRun: false
    observed:
      finishedAt: "2026-12-31T08:08:15Z"
      initiator: somebody
      message: A sync that was started elsewhere applied 0d9ef6c. Health was not judged.
      reason: Synced
      result: Succeeded
      revisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      startedAt: "2026-12-31T08:08:15Z"
    prune: false
  status:
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: A sync that was started elsewhere applied 0d9ef6c. Health was not judged.
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: A sync that was started elsewhere applied 0d9ef6c. Health was not judged.
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Finished
    duration: 0s
    finishedAt: "2026-12-31T08:08:15Z"
    history:
    - message: Started in Argo CD by somebody.
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:15.000Z"
    - attempt: 1
      message: A sync that was started elsewhere applied 0d9ef6c. Health was not judged.
      phase: Succeeded
      reason: Synced
      time: "2026-12-31T08:08:15.000Z"
    message: A sync that was started elsewhere applied 0d9ef6c. Health was not judged.
    observedGeneration: 1
    phase: Succeeded
    reason: Synced
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/elsewhere created
      name: elsewhere
      namespace: upgrade-operation
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:15Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:15Z"
    generateName: run-
    generation: 1
    name: failed
    namespace: upgrade-operation
    resourceVersion: "485"
    uid: 7080ca27-52d1-4746-a2e8-6cc3e95a51b3
  spec:
    application: absent
  status:
    admitted: true
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: 'Cannot sync Application "absent" in namespace "upgrade-operation".
        Check spec.application, and create the run in the Application''s namespace.
        Cause: application not found'
      observedGeneration: 1
      reason: ApplicationNotFound
      status: "True"
      type: Failed
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: 'Cannot sync Application "absent" in namespace "upgrade-operation".
        Check spec.application, and create the run in the Application''s namespace.
        Cause: application not found'
      observedGeneration: 1
      reason: ApplicationNotFound
      status: "True"
      type: Stalled
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: 'Cannot sync Application "absent" in namespace "upgrade-operation".
        Check spec.application, and create the run in the Application''s namespace.
        Cause: application not found'
      observedGeneration: 1
      reason: ApplicationNotFound
      status: "True"
      type: Finished
    finishedAt: "2026-12-31T08:08:15Z"
    history:
    - message: 'Cannot sync Application "absent" in namespace "upgrade-operation".
        Check spec.application, and create the run in the Application''s namespace.
        Cause: application not found'
      phase: Failed
      reason: ApplicationNotFound
      time: "2026-12-31T08:08:15.181Z"
    message: 'Cannot sync Application "absent" in namespace "upgrade-operation". Check
      spec.application, and create the run in the Application''s namespace. Cause:
      application not found'
    observedGeneration: 1
    phase: Failed
    queue:
      ticket: "484"
    reason: ApplicationNotFound
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:09Z"
    generateName: run-
    generation: 1
    name: first
    namespace: upgrade-operation
    resourceVersion: "414"
    uid: cb89c0ce-19e0-46f5-9475-4d85b3325015
  spec:
    application: done
    revision: 461a3bc84113bcbf00a8e49003c54c739b226983
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:12Z"
      message: Synced Application "done" to 461a3bc, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:12Z"
      message: Synced Application "done" to 461a3bc, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 3s
    finishedAt: "2026-12-31T08:08:12Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:10Z"
      since: "2026-12-31T08:08:11.909Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "done".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:09.380Z"
    - attempt: 1
      message: Argo CD is syncing Application "done".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:09.511Z"
    - attempt: 1
      message: Synced Application "done" to 461a3bc. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:10.685Z"
    - attempt: 1
      message: Synced Application "done" to 461a3bc, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:12.127Z"
    message: Synced Application "done" to 461a3bc, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "302"
        uid: c3d927a7-5093-4d8a-8444-0f8533a1e280
      initiator: syncjob:first:cb89c0ce-19e0-46f5-9475-4d85b3325015
      requestDigest: 77db276828f40761
      requestedAt: "2026-12-31T08:08:09.380Z"
      requestedRevisions:
      - 461a3bc84113bcbf00a8e49003c54c739b226983
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:10.685Z"
      sourceDigest: c3f59247b749da7d
      startedAt: "2026-12-31T08:08:09Z"
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:09.353Z"
      ticket: "358"
    reason: Healthy
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/done created
      name: done
      namespace: upgrade-operation
      result: Synced
    revision: 461a3bc84113bcbf00a8e49003c54c739b226983
    shortRevision: 461a3bc
    startedAt: "2026-12-31T08:08:09Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:20Z"
    generation: 1
    labels:
      syncjob.argoproj.io/policy: follow
      syncjob.argoproj.io/trigger: NewRevision
    name: follow-shop--b3f2973c8a
    namespace: upgrade-operation
    resourceVersion: "699"
    uid: ba17ba4a-081e-45e8-8f40-ada0cf238f1b
  spec:
    application: shop
    promotion:
      over:
        revisions:
        - c88dbb5ba73a39263a2ea452803413c540272298
    reason: 'Policy follow: NewRevision'
    requestedBy:
      groups:
      - system:serviceaccounts
      - system:serviceaccounts:upgrade-operation
      - system:authenticated
      username: system:serviceaccount:upgrade-operation:deployer
    revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:23Z"
      message: Synced Application "shop" to 498fd5a, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:23Z"
      message: Synced Application "shop" to 498fd5a, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 3s
    finishedAt: "2026-12-31T08:08:23Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:23Z"
      since: "2026-12-31T08:08:23.471Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "shop".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:20.705Z"
    - attempt: 1
      message: Argo CD is syncing Application "shop".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:21.004Z"
    - attempt: 1
      message: Synced Application "shop" to 498fd5a. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:23.126Z"
    - attempt: 1
      message: Synced Application "shop" to 498fd5a, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:23.471Z"
    message: Synced Application "shop" to 498fd5a, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        nextHistoryID: 1
        operationDigest: dbb46235ec55ddfe
        project: default
        resourceVersion: "612"
        uid: 1089267f-7878-423b-afeb-6b4028f5e88b
      initiator: syncjob:follow-shop--b3f2973c8a:ba17ba4a-081e-45e8-8f40-ada0cf238f1b
      requestDigest: cad4530585f5c95c
      requestedAt: "2026-12-31T08:08:20.705Z"
      requestedRevisions:
      - 498fd5a0b02438a7bc71fcc891d3126edb8272af
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:23.126Z"
      sourceDigest: 880c18fe9094739d
      startedAt: "2026-12-31T08:08:21Z"
    phase: Succeeded
    previousRevision: c88dbb5ba73a39263a2ea452803413c540272298
    queue:
      since: "2026-12-31T08:08:20.705Z"
      ticket: "619"
    reason: Healthy
    resourceTotals:
      synced: 2
      total: 2
    resources:
    - kind: ConfigMap
      message: configmap/shop unchanged
      name: shop
      namespace: upgrade-operation
      result: Synced
    - group: apps
      kind: Deployment
      message: deployment.apps/shop configured
      name: shop
      namespace: upgrade-operation
      result: Synced
    revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
    shortRevision: 498fd5a
    startedAt: "2026-12-31T08:08:20Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:16Z"
    generation: 1
    labels:
      syncjob.argoproj.io/policy: follow
      syncjob.argoproj.io/trigger: NewRevision
    name: follow-shop--cc20e5a081
    namespace: upgrade-operation
    resourceVersion: "617"
    uid: 5d25398f-f09e-456e-9df3-35704d171589
  spec:
    application: shop
    promotion:
      over: {}
    reason: 'Policy follow: NewRevision'
    requestedBy:
      groups:
      - system:serviceaccounts
      - system:serviceaccounts:upgrade-operation
      - system:authenticated
      username: system:serviceaccount:upgrade-operation:deployer
    revision: c88dbb5ba73a39263a2ea452803413c540272298
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:20Z"
      message: Synced Application "shop" to c88dbb5, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:20Z"
      message: Synced Application "shop" to c88dbb5, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 4s
    finishedAt: "2026-12-31T08:08:20Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:19Z"
      since: "2026-12-31T08:08:20.102Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "shop".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:16.429Z"
    - attempt: 1
      message: Argo CD is syncing Application "shop".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:16.616Z"
    - attempt: 1
      message: Synced Application "shop" to c88dbb5. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:18.785Z"
    - attempt: 1
      message: Synced Application "shop" to c88dbb5, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:20.332Z"
    message: Synced Application "shop" to c88dbb5, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "379"
        uid: 1089267f-7878-423b-afeb-6b4028f5e88b
      initiator: syncjob:follow-shop--cc20e5a081:5d25398f-f09e-456e-9df3-35704d171589
      requestDigest: 07bab5072f056fef
      requestedAt: "2026-12-31T08:08:16.429Z"
      requestedRevisions:
      - c88dbb5ba73a39263a2ea452803413c540272298
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:18.785Z"
      sourceDigest: 880c18fe9094739d
      startedAt: "2026-12-31T08:08:16Z"
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:16.429Z"
      ticket: "532"
    reason: Healthy
    resourceTotals:
      synced: 2
      total: 2
    resources:
    - kind: ConfigMap
      message: configmap/shop created
      name: shop
      namespace: upgrade-operation
      result: Synced
    - group: apps
      kind: Deployment
      message: deployment.apps/shop created
      name: shop
      namespace: upgrade-operation
      result: Synced
    revision: c88dbb5ba73a39263a2ea452803413c540272298
    shortRevision: c88dbb5
    startedAt: "2026-12-31T08:08:16Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:25Z"
    finalizers:
    - syncjob.argoproj.io/record-result
    - syncjob.argoproj.io/stop-sync
    generation: 1
    labels:
      syncjob.argoproj.io/role: sync
      syncjob.argoproj.io/sequence: mid-step
      syncjob.argoproj.io/step: canary
    name: mid-step-canary--4e51648e70
    namespace: upgrade-operation
    ownerReferences:
    - apiVersion: syncjob.argoproj.io/v1alpha1
      controller: true
      kind: ApplicationSyncSequence
      name: mid-step
      uid: f56412ff-5490-4f0e-8ad1-bd3a6d5265fa
    resourceVersion: "832"
    uid: cbdac8e7-1e81-4c5e-b555-7cac5d7ed3b1
  spec:
    application: canary
    promotion: {}
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:25Z"
      message: 'Argo CD is syncing Application "canary": waiting for completion of
        hook batch/Job/canary-gate'
      observedGeneration: 1
      reason: Syncing
      status: "True"
      type: Reconciling
    history:
    - message: Asking Argo CD to sync Application "canary".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:25.816Z"
    - attempt: 1
      message: Argo CD is syncing Application "canary".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:25.986Z"
    message: 'Argo CD is syncing Application "canary": waiting for completion of hook
      batch/Job/canary-gate'
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "767"
        uid: f4c3c3bb-a1b4-4b2b-b700-c50d8a845b1a
      initiator: syncjob:mid-step-canary--4e51648e70:cbdac8e7-1e81-4c5e-b555-7cac5d7ed3b1
      requestDigest: 3fe25241d1d93664
      requestedAt: "2026-12-31T08:08:25.816Z"
      requestedRevisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      sourceDigest: ccd7bf3dff348f5e
      startedAt: "2026-12-31T08:08:26Z"
    phase: Running
    queue:
      since: "2026-12-31T08:08:25.737Z"
      ticket: "775"
    reason: Syncing
    resourceTotals:
      running: 1
      total: 1
    resources:
    - group: batch
      hook: PreSync
      kind: Job
      message: job.batch/canary-gate created
      name: canary-gate
      namespace: upgrade-operation
      result: Running
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:25Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:26Z"
    generateName: run-
    generation: 1
    name: queued
    namespace: upgrade-operation
    resourceVersion: "795"
    uid: 6f0337d0-fa78-4f19-b42e-a13ca9e09113
  spec:
    application: held
  status:
    admitted: true
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:26Z"
      message: Waiting for ApplicationSync "syncing" to finish.
      observedGeneration: 1
      reason: WaitingForTurn
      status: "True"
      type: Reconciling
    history:
    - message: Waiting for ApplicationSync "syncing" to finish.
      phase: Queued
      reason: WaitingForTurn
      time: "2026-12-31T08:08:26.720Z"
    message: Waiting for ApplicationSync "syncing" to finish.
    observedGeneration: 1
    phase: Queued
    queue:
      behind: syncing
      since: "2026-12-31T08:08:26.720Z"
      ticket: "792"
    reason: WaitingForTurn
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:12Z"
    generation: 1
    labels:
      syncjob.argoproj.io/role: sync
      syncjob.argoproj.io/sequence: released
      syncjob.argoproj.io/step: done
    name: released-done--ce6ffbf776
    namespace: upgrade-operation
    ownerReferences:
    - apiVersion: syncjob.argoproj.io/v1alpha1
      controller: true
      kind: ApplicationSyncSequence
      name: released
      uid: 884ec4d9-ef6e-405d-9925-4278319c0e8d
    resourceVersion: "474"
    uid: cc2ed191-a4e0-4f13-8c23-a7db727d64fe
  spec:
    application: done
    promotion: {}
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:13Z"
      message: Synced Application "done" to 0d9ef6c, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:13Z"
      message: Synced Application "done" to 0d9ef6c, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 1s
    finishedAt: "2026-12-31T08:08:13Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:10Z"
      since: "2026-12-31T08:08:13.981Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "done".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:12.694Z"
    - attempt: 1
      message: Argo CD is syncing Application "done".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:12.780Z"
    - attempt: 1
      message: Synced Application "done" to 0d9ef6c. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:13.899Z"
    - attempt: 1
      message: Synced Application "done" to 0d9ef6c, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:13.981Z"
    message: Synced Application "done" to 0d9ef6c, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        nextHistoryID: 1
        operationDigest: 19db8b11aa8fd34d
        project: default
        resourceVersion: "428"
        uid: c3d927a7-5093-4d8a-8444-0f8533a1e280
      initiator: syncjob:released-done--ce6ffbf776:cc2ed191-a4e0-4f13-8c23-a7db727d64fe
      requestDigest: b18937fadc59b03e
      requestedAt: "2026-12-31T08:08:12.694Z"
      requestedRevisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:13.899Z"
      sourceDigest: c3f59247b749da7d
      startedAt: "2026-12-31T08:08:12Z"
    phase: Succeeded
    previousRevision: 461a3bc84113bcbf00a8e49003c54c739b226983
    queue:
      since: "2026-12-31T08:08:12.657Z"
      ticket: "434"
    reason: Healthy
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/done configured
      name: done
      namespace: upgrade-operation
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:12Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:23Z"
    finalizers:
    - syncjob.argoproj.io/stop-sync
    generateName: run-
    generation: 1
    name: syncing
    namespace: upgrade-operation
    resourceVersion: "790"
    uid: 64a29d8c-6de2-4ded-be0d-3909e9df8cca
  spec:
    application: held
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: 'Argo CD is syncing Application "held": waiting for completion of hook
        batch/Job/held-gate'
      observedGeneration: 1
      reason: Syncing
      status: "True"
      type: Reconciling
    history:
    - message: Asking Argo CD to sync Application "held".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:24.138Z"
    - attempt: 1
      message: Argo CD is syncing Application "held".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:24.527Z"
    message: 'Argo CD is syncing Application "held": waiting for completion of hook
      batch/Job/held-gate'
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "318"
        uid: 0b4713bd-3d2a-4408-881e-a26199782d60
      initiator: syncjob:syncing:64a29d8c-6de2-4ded-be0d-3909e9df8cca
      requestDigest: 85b043552f4f2694
      requestedAt: "2026-12-31T08:08:24.138Z"
      sourceDigest: 7322166dbcb8555e
      startedAt: "2026-12-31T08:08:24Z"
    phase: Running
    queue:
      since: "2026-12-31T08:08:24.000Z"
      ticket: "709"
    reason: Syncing
    resourceTotals:
      running: 1
      total: 1
    resources:
    - group: batch
      hook: PreSync
      kind: Job
      message: job.batch/held-gate created
      name: held-gate
      namespace: upgrade-operation
      result: Running
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:24Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:26Z"
    finalizers:
    - syncjob.argoproj.io/stop-sync
    generateName: run-
    generation: 1
    name: waiting-for-health
    namespace: upgrade-operation
    resourceVersion: "847"
    uid: 3e3a43e4-a5b7-4311-a4aa-39df44e6de5b
  spec:
    application: slow
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:27Z"
      message: Synced Application "slow" to 0d9ef6c. It is Progressing.
      observedGeneration: 1
      reason: WaitingForHealth
      status: "True"
      type: Reconciling
    health:
      lastTransitionTime: "2026-12-31T08:08:28Z"
      since: "2026-12-31T08:08:28.624Z"
      status: Progressing
    history:
    - message: Asking Argo CD to sync Application "slow".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:27.124Z"
    - attempt: 1
      message: Argo CD is syncing Application "slow".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:27.488Z"
    - attempt: 1
      message: Synced Application "slow" to 0d9ef6c. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:28.465Z"
    message: Synced Application "slow" to 0d9ef6c. It is Progressing.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "347"
        uid: ab8a7153-f245-4156-be01-159b352798fb
      initiator: syncjob:waiting-for-health:3e3a43e4-a5b7-4311-a4aa-39df44e6de5b
      requestDigest: 8bc7800572e362e0
      requestedAt: "2026-12-31T08:08:27.124Z"
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:28.465Z"
      sourceDigest: 864c68eb6cf377d3
      startedAt: "2026-12-31T08:08:27Z"
    phase: Running
    queue:
      since: "2026-12-31T08:08:26.988Z"
      ticket: "799"
    reason: WaitingForHealth
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - group: apps
      kind: Deployment
      message: deployment.apps/web created
      name: web
      namespace: upgrade-operation
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:27Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncSequence
  metadata:
    creationTimestamp: "2026-12-31T08:08:23Z"
    finalizers:
    - syncjob.argoproj.io/stop-children
    generation: 1
    name: awaiting-approval
    namespace: upgrade-operation
    resourceVersion: "820"
    uid: c594301c-43b6-4e22-93c6-66c39e29a4bb
  spec:
    steps:
    - applications:
      - dev
      name: dev
    - applications:
      - prod
      approval: {}
      name: prod
  status:
    admitted: true
    clock:
      since: "2026-12-31T08:08:24.006Z"
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: 'Step "prod": It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl
        syncjob approve awaiting-approval`.'
      observedGeneration: 1
      reason: WaitingForApproval
      status: "True"
      type: Reconciling
    currentStep: prod
    digest: sha256:72db85b97c5a5436c0d8da25977dce0c09ecd7c51f7fac61caff911814aa5029
    history:
    - message: Resolving the revisions through Application "dev".
      phase: Running
      reason: Pinning
      time: "2026-12-31T08:08:24.006Z"
    - message: 'Step "dev": Syncing dev to 0d9ef6c.'
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:24.478Z"
    - message: 'Step "prod": It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl
        syncjob approve awaiting-approval`.'
      phase: Running
      reason: WaitingForApproval
      time: "2026-12-31T08:08:27.392Z"
    message: 'Step "prod": It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl
      syncjob approve awaiting-approval`.'
    observedGeneration: 1
    phase: Running
    pins:
    - name: main
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    progress: 1/2
    queue:
      since: "2026-12-31T08:08:24.006Z"
      ticket: "706"
    reason: WaitingForApproval
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:24Z"
    steps:
    - applications:
      - changed: true
        name: dev
        phase: Succeeded
        pins:
        - 0
        reason: Healthy
      finishedAt: "2026-12-31T08:08:27Z"
      message: All its Applications succeeded.
      name: dev
      phase: Succeeded
      reason: Completed
      startedAt: "2026-12-31T08:08:24Z"
    - applications:
      - name: prod
        pins:
        - 0
      approvalRequestedAt: "2026-12-31T08:08:27Z"
      awaitingApprovalSince: "2026-12-31T08:08:27.392Z"
      message: It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl syncjob
        approve awaiting-approval`.
      name: prod
      phase: Pending
      reason: WaitingForApproval
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncSequence
  metadata:
    creationTimestamp: "2026-12-31T08:08:23Z"
    finalizers:
    - syncjob.argoproj.io/stop-children
    generation: 1
    name: mid-step
    namespace: upgrade-operation
    resourceVersion: "802"
    uid: f56412ff-5490-4f0e-8ad1-bd3a6d5265fa
  spec:
    steps:
    - applications:
      - canary
      name: canary
    - applications:
      - rest
      name: rest
  status:
    admitted: true
    clock:
      since: "2026-12-31T08:08:24.471Z"
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: 'Step "canary": Syncing canary to 0d9ef6c.'
      observedGeneration: 1
      reason: Syncing
      status: "True"
      type: Reconciling
    currentStep: canary
    digest: sha256:3ddca6b63815612162664a928ec644dc208e467605542640e72db5426315e96f
    history:
    - message: Waiting for the earlier sequence "awaiting-approval".
      phase: Queued
      reason: WaitingForTurn
      time: "2026-12-31T08:08:24.135Z"
    - message: Resolving the revisions through Application "canary".
      phase: Running
      reason: Pinning
      time: "2026-12-31T08:08:24.471Z"
    - message: 'Step "canary": Syncing canary to 0d9ef6c.'
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:25.361Z"
    message: 'Step "canary": Syncing canary to 0d9ef6c.'
    observedGeneration: 1
    phase: Running
    pins:
    - name: main
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    progress: 0/2
    queue:
      since: "2026-12-31T08:08:24.135Z"
      ticket: "708"
    reason: Syncing
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:24Z"
    steps:
    - applications:
      - name: canary
        phase: Running
        pins:
        - 0
      message: Syncing canary to 0d9ef6c.
      name: canary
      phase: Running
      reason: Syncing
      startedAt: "2026-12-31T08:08:25Z"
    - applications:
      - name: rest
        pins:
        - 0
      message: Waiting for step "canary".
      name: rest
      phase: Pending
      reason: WaitingForDependencies
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncSequence
  metadata:
    creationTimestamp: "2026-12-31T08:08:12Z"
    generation: 1
    name: released
    namespace: upgrade-operation
    resourceVersion: "483"
    uid: 884ec4d9-ef6e-405d-9925-4278319c0e8d
  spec:
    steps:
    - applications:
      - done
      name: done
      soak: 1
  status:
    admitted: true
    clock:
      since: "2026-12-31T08:08:12.235Z"
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: All steps succeeded at 0d9ef6c.
      observedGeneration: 1
      reason: Completed
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: All steps succeeded at 0d9ef6c.
      observedGeneration: 1
      reason: Completed
      status: "True"
      type: Finished
    digest: sha256:6a6c49d082eac9f29a4ad4f6babfbc0c4b387651be7fd67feab6c5ded2a4b1f2
    duration: 3s
    finishedAt: "2026-12-31T08:08:15Z"
    history:
    - message: Resolving the revisions through Application "done".
      phase: Running
      reason: Pinning
      time: "2026-12-31T08:08:12.235Z"
    - message: 'Step "done": Syncing done to 0d9ef6c.'
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:12.557Z"
    - message: 'Step "done": Reading its Applications.'
      phase: Running
      reason: Soaking
      time: "2026-12-31T08:08:14.026Z"
    - message: All steps succeeded at 0d9ef6c.
      phase: Succeeded
      reason: Completed
      time: "2026-12-31T08:08:15.116Z"
    message: All steps succeeded at 0d9ef6c.
    observedGeneration: 1
    phase: Succeeded
    pins:
    - name: main
      repoURL: file:///tmp/syncjob-upgrade/operation-apps
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    progress: 1/1
    queue:
      since: "2026-12-31T08:08:12.235Z"
      ticket: "415"
    reason: Completed
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:12Z"
    steps:
    - applications:
      - changed: true
        name: done
        phase: Succeeded
        pins:
        - 0
        previous:
        - 461a3bc84113bcbf00a8e49003c54c739b226983
        reason: Healthy
      finishedAt: "2026-12-31T08:08:15Z"
      message: All its Applications succeeded.
      name: done
      phase: Succeeded
      reason: Completed
      soak:
        healthy: true
        passed: true
        since: "2026-12-31T08:08:14.102Z"
        transitions: 1b5de6d3d2b4b551
      startedAt: "2026-12-31T08:08:12Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationWriteBack
  metadata:
    creationTimestamp: "2026-12-31T08:08:16Z"
    generation: 1
    name: committed
    namespace: upgrade-operation
    resourceVersion: "560"
    uid: f0dbad3a-bc35-4a63-8eee-934c1477014d
  spec:
    application: shop
    images:
    - name: registry.example.com/shop
      tag: v2
  status:
    admitted: true
    branch: main
    candidates:
    - 498fd5a0b02438a7bc71fcc891d3126edb8272af
    commit: 498fd5a0b02438a7bc71fcc891d3126edb8272af
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:16Z"
      message: Pushed 498fd5a to main.
      observedGeneration: 1
      reason: Committed
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:16Z"
      message: Pushed 498fd5a to main.
      observedGeneration: 1
      reason: Committed
      status: "True"
      type: Finished
    duration: 0s
    files:
    - chart/.argocd-source-upgrade-operation_shop.yaml
    finishedAt: "2026-12-31T08:08:16Z"
    history:
    - message: Making the commit.
      phase: Running
      reason: Committing
      time: "2026-12-31T08:08:16.222Z"
    - message: Pushed 498fd5a to main.
      phase: Succeeded
      reason: Committed
      time: "2026-12-31T08:08:16.925Z"
    message: Pushed 498fd5a to main.
    observedGeneration: 1
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:16.222Z"
      ticket: "525"
    reason: Committed
    repository: file:///tmp/syncjob-upgrade/operation-shop
    revision: 498fd5a0b02438a7bc71fcc891d3126edb8272af
    shortCommit: 498fd5a
    startedAt: "2026-12-31T08:08:16Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationWriteBack
  metadata:
    creationTimestamp: "2026-12-31T08:08:28Z"
    finalizers:
    - syncjob.argoproj.io/settle-write-back
    generation: 1
    name: pushing
    namespace: upgrade-operation
    resourceVersion: "854"
    uid: 9f79c422-f2a5-459e-94df-0f98372cdb16
  spec:
    application: shop
    images:
    - name: registry.example.com/shop
      tag: v3
  status:
    admitted: true
    branch: main
    candidates:
    - 5973dac5c0e57b9fc4e2ce065f70c572ca3e37a6
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:28Z"
      message: Making the commit.
      observedGeneration: 1
      reason: Committing
      status: "True"
      type: Reconciling
    files:
    - chart/.argocd-source-upgrade-operation_shop.yaml
    history:
    - message: Making the commit.
      phase: Running
      reason: Committing
      time: "2026-12-31T08:08:28.843Z"
    message: Making the commit.
    observedGeneration: 1
    phase: Running
    queue:
      since: "2026-12-31T08:08:28.843Z"
      ticket: "850"
    reason: Committing
    repository: file:///tmp/syncjob-upgrade/operation-shop
    startedAt: "2026-12-31T08:08:28Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncPolicy
  metadata:
    creationTimestamp: "2026-12-31T08:08:16Z"
    generation: 1
    name: follow
    namespace: upgrade-operation
    resourceVersion: "701"
    uid: 08eb5d08-ae04-4707-a1fc-ae99897eeeb5
  spec:
    applications:
    - shop
    serviceAccountName: deployer
    triggers:
      drift: true
      newRevision: true
  status:
    admissionSince: "2026-12-31T08:07:57Z"
    admitted: true
    applications:
    - destination: ec6765d1f4b02c82
      judgedUntil: "2026-12-31T08:08:21Z"
      lastSyncedAt: "2026-12-31T08:08:21Z"
      lastSyncedRevisions:
      - 498fd5a0b02438a7bc71fcc891d3126edb8272af
      lastSyncedRun: follow-shop--b3f2973c8a
      lastSyncedSource: 880c18fe9094739d
      matchedWith: 47fb1bcc9f8bf54a
      message: It matches 498fd5a, and is Healthy.
      name: shop
      reason: Healthy
      source: 6156123f888f2f83
      state: Synced
      target: 680b843037f70d83
      uid: 1089267f-7878-423b-afeb-6b4028f5e88b
      update:
        run:
          finishedAt: "2026-12-31T08:08:23Z"
          name: follow-shop--b3f2973c8a
          phase: Succeeded
          reason: Healthy
          trigger: NewRevision
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:23Z"
      message: All its Applications are Synced and Healthy.
      observedGeneration: 1
      reason: Synced
      status: "True"
      type: Ready
    message: All its Applications are Synced and Healthy.
    observedGeneration: 1
    progress: 1/1
    reason: Synced
    serial: 2
repositories:
  apps: |+
    blob
    mark :1
    data 92
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: canary, annotations: {}}
    data: {value: "1"}

    blob
    mark :2
    data 291
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: canary-gate
      annotations: {argocd.argoproj.io/hook: PreSync}
    spec:
      template:
        metadata:
          annotations: {sandbox.syncjob.argoproj.io/behavior: stuck}
        spec:
          restartPolicy: Never
          containers: [{name: main, image: hook}]

    blob
    mark :3
    data 89
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: dev, annotations: {}}
    data: {value: "1"}

    blob
    mark :4
    data 90
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: done, annotations: {}}
    data: {value: "1"}

    blob
    mark :5
    data 95
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: elsewhere, annotations: {}}
    data: {value: "1"}

    blob
    mark :6
    data 90
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: held, annotations: {}}
    data: {value: "1"}

    blob
    mark :7
    data 289
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: held-gate
      annotations: {argocd.argoproj.io/hook: PreSync}
    spec:
      template:
        metadata:
          annotations: {sandbox.syncjob.argoproj.io/behavior: stuck}
        spec:
          restartPolicy: Never
          containers: [{name: main, image: hook}]

    blob
    mark :8
    data 90
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: prod, annotations: {}}
    data: {value: "1"}

    blob
    mark :9
    data 90
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: rest, annotations: {}}
    data: {value: "1"}

    blob
    mark :10
    data 337
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
          annotations:
            sandbox.syncjob.argoproj.io/behavior: stuck # or one of works, slow, stuck, fails
        spec:
          containers:
            - name: main
              image: web:1

    reset refs/heads/main
    commit refs/heads/main
    mark :11
    author syncjob sandbox <sandbox@example.invalid> 1798704484 +0000
    committer syncjob sandbox <sandbox@example.invalid> 1798704484 +0000
    data 21
    Change the manifests
    M 100644 :1 canary/config.yaml
    M 100644 :2 canary/hook.yaml
    M 100644 :3 dev/config.yaml
    M 100644 :4 done/config.yaml
    M 100644 :5 elsewhere/config.yaml
    M 100644 :6 held/config.yaml
    M 100644 :7 held/hook.yaml
    M 100644 :8 prod/config.yaml
    M 100644 :9 rest/config.yaml
    M 100644 :10 slow/web.yaml

    blob
    mark :12
    data 90
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: done, annotations: {}}
    data: {value: "2"}

    commit refs/heads/main
    mark :13
    author syncjob sandbox <sandbox@example.invalid> 1798704484 +0000
    committer syncjob sandbox <sandbox@example.invalid> 1798704484 +0000
    data 21
    Change the manifests
    from :11
    M 100644 :12 done/config.yaml

  shop: |+
    blob
    mark :1
    data 41
    apiVersion: v2
    name: shop
    version: 1.0.0

    blob
    mark :2
    data 115
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Release.Name }}
    data:
      value: {{ .Values.greeting | quote }}

    blob
    mark :3
    data 442
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: "{{ .Release.Name }}"
    spec:
      selector:
        matchLabels: {app: "{{ .Release.Name }}"}
      template:
        metadata:
          labels: {app: "{{ .Release.Name }}"}
          annotations:
            sandbox.syncjob.argoproj.io/behavior: works # or one of works, slow, stuck, fails
        spec:
          containers:
            - name: main
              image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"

    blob
    mark :4
    data 112
    # The shop.
    image:
      repository: registry.example.com/shop
      tag: "1.0" # set by CI
    replicas: 1
    greeting: hello

    reset refs/heads/main
    commit refs/heads/main
    mark :5
    author syncjob sandbox <sandbox@example.invalid> 1798704489 +0000
    committer syncjob sandbox <sandbox@example.invalid> 1798704489 +0000
    data 21
    Change the manifests
    M 100644 :1 chart/Chart.yaml
    M 100644 :2 chart/templates/config.yaml
    M 100644 :3 chart/templates/web.yaml
    M 100644 :4 chart/values.yaml

    blob
    mark :6
    data 76
    helm:
      parameters:
      - name: image.tag
        value: v2
        forcestring: true

    commit refs/heads/main
    mark :7
    author syncjob <syncjob@localhost> 1798704496 +0000
    committer syncjob <syncjob@localhost> 1798704496 +0000
    data 170
    Update shop: registry.example.com/shop:v2

    Syncjob-Run: upgrade-operation/committed
    Syncjob-Run-UID: f0dbad3a-bc35-4a63-8eee-934c1477014d
    Syncjob-Requested-By: anonymous
    from :5
    M 100644 :6 chart/.argocd-source-upgrade-operation_shop.yaml

