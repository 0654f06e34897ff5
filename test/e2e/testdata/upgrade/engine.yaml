admissionPolicyUID: 1da555e2-73db-4461-a949-8822485229a8
capturedAt: "2026-12-31T08:08:31Z"
objects:
- apiVersion: v1
  data:
    value: "1"
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-engine_dev:/ConfigMap:upgrade-engine/dev
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"1"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-engine_dev:/ConfigMap:upgrade-engine/dev"},"name":"dev","namespace":"upgrade-engine"}}
    creationTimestamp: "2026-12-31T08:08:24Z"
    name: dev
    namespace: upgrade-engine
    resourceVersion: "718"
    uid: 353fd12a-0da5-4489-9224-e194953265f7
- apiVersion: v1
  data:
    value: "2"
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-engine_done:/ConfigMap:upgrade-engine/done
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"2"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-engine_done:/ConfigMap:upgrade-engine/done"},"name":"done","namespace":"upgrade-engine"}}
    creationTimestamp: "2026-12-31T08:08:10Z"
    name: done
    namespace: upgrade-engine
    resourceVersion: "446"
    uid: b36f59b8-b4b4-4ed2-b4a1-3970244badf7
- apiVersion: v1
  data:
    value: "1"
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-engine_elsewhere:/ConfigMap:upgrade-engine/elsewhere
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"1"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-engine_elsewhere:/ConfigMap:upgrade-engine/elsewhere"},"name":"elsewhere","namespace":"upgrade-engine"}}
    creationTimestamp: "2026-12-31T08:08:15Z"
    name: elsewhere
    namespace: upgrade-engine
    resourceVersion: "491"
    uid: c7c6b56a-7886-47fe-9d38-12835b3f9851
- apiVersion: v1
  data:
    value: hello
  kind: ConfigMap
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-engine_shop:/ConfigMap:upgrade-engine/shop
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","data":{"value":"hello"},"kind":"ConfigMap","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-engine_shop:/ConfigMap:upgrade-engine/shop"},"name":"shop","namespace":"upgrade-engine"}}
    creationTimestamp: "2026-12-31T08:08:17Z"
    name: shop
    namespace: upgrade-engine
    resourceVersion: "562"
    uid: 0096a532-93b0-4c17-919e-2895c721b134
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      argocd.argoproj.io/tracking-id: upgrade-engine_shop:apps/Deployment:upgrade-engine/shop
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-engine_shop:apps/Deployment:upgrade-engine/shop"},"name":"shop","namespace":"upgrade-engine"},"spec":{"selector":{"matchLabels":{"app":"shop"}},"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"works"},"labels":{"app":"shop"}},"spec":{"containers":[{"image":"registry.example.com/shop:v2","name":"main"}]}}}}
    creationTimestamp: "2026-12-31T08:08:17Z"
    generation: 2
    name: shop
    namespace: upgrade-engine
    resourceVersion: "629"
    uid: a0cd2218-06d6-4f11-97e5-76ece3b01e86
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
      argocd.argoproj.io/tracking-id: upgrade-engine_slow:apps/Deployment:upgrade-engine/web
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"upgrade-engine_slow:apps/Deployment:upgrade-engine/web"},"name":"web","namespace":"upgrade-engine"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"stuck"},"labels":{"app":"web"}},"spec":{"containers":[{"image":"web:1","name":"main"}]}}}}
    creationTimestamp: "2026-12-31T08:08:26Z"
    generation: 1
    name: web
    namespace: upgrade-engine
    resourceVersion: "807"
    uid: 1ff3b24c-8754-419d-aa27-f7402e91cfb3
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
      argocd.argoproj.io/tracking-id: upgrade-engine_canary:batch/Job:upgrade-engine/canary-gate
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{"argocd.argoproj.io/hook":"PreSync","argocd.argoproj.io/tracking-id":"upgrade-engine_canary:batch/Job:upgrade-engine/canary-gate","syncjob.argoproj.io/hook-of":"8c961493-e0cb-42c7-baeb-1e6b7759deae/0/0"},"finalizers":["argocd.argoproj.io/hook-finalizer"],"name":"canary-gate","namespace":"upgrade-engine"},"spec":{"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"stuck"}},"spec":{"containers":[{"image":"hook","name":"main"}],"restartPolicy":"Never"}}}}
      syncjob.argoproj.io/hook-of: 8c961493-e0cb-42c7-baeb-1e6b7759deae/0/0
    creationTimestamp: "2026-12-31T08:08:24Z"
    finalizers:
    - argocd.argoproj.io/hook-finalizer
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 2af97f87-59de-4a00-a553-996fbc4de078
      batch.kubernetes.io/job-name: canary-gate
      controller-uid: 2af97f87-59de-4a00-a553-996fbc4de078
      job-name: canary-gate
    name: canary-gate
    namespace: upgrade-engine
    resourceVersion: "764"
    uid: 2af97f87-59de-4a00-a553-996fbc4de078
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 2af97f87-59de-4a00-a553-996fbc4de078
    suspend: false
    template:
      metadata:
        annotations:
          sandbox.syncjob.argoproj.io/behavior: stuck
        labels:
          batch.kubernetes.io/controller-uid: 2af97f87-59de-4a00-a553-996fbc4de078
          batch.kubernetes.io/job-name: canary-gate
          controller-uid: 2af97f87-59de-4a00-a553-996fbc4de078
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
    startTime: "2026-12-31T08:08:25Z"
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      argocd.argoproj.io/hook: PreSync
      argocd.argoproj.io/tracking-id: upgrade-engine_held:batch/Job:upgrade-engine/held-gate
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"batch/v1","kind":"Job","metadata":{"annotations":{"argocd.argoproj.io/hook":"PreSync","argocd.argoproj.io/tracking-id":"upgrade-engine_held:batch/Job:upgrade-engine/held-gate","syncjob.argoproj.io/hook-of":"e4ec06cc-a3a6-4902-bd33-236d82a58a82/0/0"},"finalizers":["argocd.argoproj.io/hook-finalizer"],"name":"held-gate","namespace":"upgrade-engine"},"spec":{"template":{"metadata":{"annotations":{"sandbox.syncjob.argoproj.io/behavior":"stuck"}},"spec":{"containers":[{"image":"hook","name":"main"}],"restartPolicy":"Never"}}}}
      syncjob.argoproj.io/hook-of: e4ec06cc-a3a6-4902-bd33-236d82a58a82/0/0
    creationTimestamp: "2026-12-31T08:08:23Z"
    finalizers:
    - argocd.argoproj.io/hook-finalizer
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 4b602411-6361-4944-988b-20b24b93f03f
      batch.kubernetes.io/job-name: held-gate
      controller-uid: 4b602411-6361-4944-988b-20b24b93f03f
      job-name: held-gate
    name: held-gate
    namespace: upgrade-engine
    resourceVersion: "712"
    uid: 4b602411-6361-4944-988b-20b24b93f03f
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 4b602411-6361-4944-988b-20b24b93f03f
    suspend: false
    template:
      metadata:
        annotations:
          sandbox.syncjob.argoproj.io/behavior: stuck
        labels:
          batch.kubernetes.io/controller-uid: 4b602411-6361-4944-988b-20b24b93f03f
          batch.kubernetes.io/job-name: held-gate
          controller-uid: 4b602411-6361-4944-988b-20b24b93f03f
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
    startTime: "2026-12-31T08:08:24Z"
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 4
    name: canary
    namespace: upgrade-engine
    resourceVersion: "757"
    uid: 6737d1b2-2117-4ca6-b52f-564bbfa32414
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: canary
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:08Z"
      status: Missing
    reconciledAt: "2026-12-31T08:08:22Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: canary
      namespace: upgrade-engine
      status: OutOfSync
      version: v1
    - group: batch
      hook: true
      kind: Job
      name: canary-gate
      namespace: upgrade-engine
      requiresPruning: true
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: canary
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 5
    name: dev
    namespace: upgrade-engine
    resourceVersion: "748"
    uid: 5dc18626-ceb0-4d1c-ba4b-76fce9c1bb4c
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: dev
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:24Z"
      status: Healthy
    reconciledAt: "2026-12-31T08:08:24Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: dev
      namespace: upgrade-engine
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: dev
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:04Z"
    generation: 8
    name: done
    namespace: upgrade-engine
    resourceVersion: "463"
    uid: 84cd5dbb-90d1-4399-a4a0-8ee4a3009df8
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: done
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:10Z"
      status: Healthy
    reconciledAt: "2026-12-31T08:08:13Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: done
      namespace: upgrade-engine
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: done
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:07Z"
    generation: 7
    name: elsewhere
    namespace: upgrade-engine
    resourceVersion: "503"
    uid: 13538a6e-315f-4b75-aecb-c82373b4d74f
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: elsewhere
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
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
        repoURL: file:///tmp/syncjob-upgrade/engine-apps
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
          namespace: upgrade-engine
          status: Synced
          syncPhase: Sync
          version: v1
        revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        source:
          path: elsewhere
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
    reconciledAt: "2026-12-31T08:08:15Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: elsewhere
      namespace: upgrade-engine
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: elsewhere
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:07Z"
    generation: 3
    name: held
    namespace: upgrade-engine
    resourceVersion: "707"
    uid: d6141ce4-1b2f-44ac-91f8-ffe3cf2ee9a2
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: held
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:08Z"
      status: Missing
    reconciledAt: "2026-12-31T08:08:07Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: held
      namespace: upgrade-engine
      status: OutOfSync
      version: v1
    - group: batch
      hook: true
      kind: Job
      name: held-gate
      namespace: upgrade-engine
      requiresPruning: true
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: held
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 2
    name: prod
    namespace: upgrade-engine
    resourceVersion: "336"
    uid: ac19ec72-2e92-46e7-9262-3c9677edd4a5
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: prod
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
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
      namespace: upgrade-engine
      status: OutOfSync
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: prod
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:09Z"
    generation: 2
    name: rest
    namespace: upgrade-engine
    resourceVersion: "362"
    uid: 23a89a5d-766c-44ca-aa1c-ae8e05eec1f4
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: rest
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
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
      namespace: upgrade-engine
      status: OutOfSync
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: rest
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: OutOfSync
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:09Z"
    generation: 7
    name: shop
    namespace: upgrade-engine
    resourceVersion: "639"
    uid: eca17ecc-e410-4035-8668-794b6cbbd506
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      helm:
        releaseName: shop
      path: chart
      repoURL: file:///tmp/syncjob-upgrade/engine-shop
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:21Z"
      status: Healthy
    reconciledAt: "2026-12-31T08:08:20Z"
    resourceHealthSource: appTree
    resources:
    - kind: ConfigMap
      name: shop
      namespace: upgrade-engine
      status: Synced
      version: v1
    - group: apps
      kind: Deployment
      name: shop
      namespace: upgrade-engine
      status: Synced
      version: v1
    sourceType: Helm
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          helm:
            releaseName: shop
          path: chart
          repoURL: file:///tmp/syncjob-upgrade/engine-shop
          targetRevision: main
      revision: b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
      status: Synced
- apiVersion: argoproj.io/v1alpha1
  kind: Application
  metadata:
    creationTimestamp: "2026-12-31T08:08:08Z"
    generation: 4
    name: slow
    namespace: upgrade-engine
    resourceVersion: "829"
    uid: 871c6a65-00af-4899-a585-d9484ff34bfb
  spec:
    destination:
      namespace: upgrade-engine
      server: https://kubernetes.default.svc
    project: default
    source:
      path: slow
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      targetRevision: main
  status:
    controllerNamespace: argocd
    health:
      lastTransitionTime: "2026-12-31T08:08:27Z"
      message: Caused by apps/Deployment:upgrade-engine/web
      status: Progressing
    reconciledAt: "2026-12-31T08:08:27Z"
    resourceHealthSource: appTree
    resources:
    - group: apps
      kind: Deployment
      name: web
      namespace: upgrade-engine
      status: Synced
      version: v1
    sourceType: Directory
    sync:
      comparedTo:
        destination:
          namespace: upgrade-engine
          server: https://kubernetes.default.svc
        source:
          path: slow
          repoURL: file:///tmp/syncjob-upgrade/engine-apps
          targetRevision: main
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
      status: Synced
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:22Z"
    generation: 1
    labels:
      syncjob.argoproj.io/role: sync
      syncjob.argoproj.io/sequence: awaiting-approval
      syncjob.argoproj.io/step: dev
    name: awaiting-approval-dev--90ea94477c
    namespace: upgrade-engine
    ownerReferences:
    - apiVersion: syncjob.argoproj.io/v1alpha1
      controller: true
      kind: ApplicationSyncSequence
      name: awaiting-approval
      uid: 5a131724-3804-4644-bac8-aaa1cf46bc22
    resourceVersion: "768"
    uid: 6fb9d83b-1969-40b0-ac5d-df06ce7da6b3
  spec:
    application: dev
    promotion: {}
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 2s
    engine:
      finishedAt: "2026-12-31T08:08:24.250Z"
      message: successfully synced (all tasks run)
      phase: Succeeded
      plan:
        hookDigest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: 5f7d8c012bc11eea
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-apps
          revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        specDigest: 19c80f0f9e89ca39
      revisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      startedAt: "2026-12-31T08:08:22Z"
      step: 2
    finishedAt: "2026-12-31T08:08:24Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:24Z"
      since: "2026-12-31T08:08:24.708Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "dev".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:22.618Z"
    - attempt: 1
      message: The engine is syncing Application "dev".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:22.673Z"
    - attempt: 1
      message: Synced Application "dev" to 0d9ef6c. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:24.447Z"
    - attempt: 1
      message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:24.708Z"
    message: Synced Application "dev" to 0d9ef6c, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "663"
        uid: 5dc18626-ceb0-4d1c-ba4b-76fce9c1bb4c
      initiator: syncjob:awaiting-approval-dev--90ea94477c:6fb9d83b-1969-40b0-ac5d-df06ce7da6b3
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:22.618Z"
      requestedRevisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:24.447Z"
      sourceDigest: 5f7d8c012bc11eea
      startedAt: "2026-12-31T08:08:22Z"
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:22.561Z"
      ticket: "669"
    reason: Healthy
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/dev created
      name: dev
      namespace: upgrade-engine
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:22Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:15Z"
    generation: 1
    labels:
      syncjob.argoproj.io/observed: "true"
    name: elsewhere-observed--3464c031e2
    namespace: upgrade-engine
    resourceVersion: "496"
    uid: f3c0179b-dca7-425a-ade7-3fc92e8f40a3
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
      namespace: upgrade-engine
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
    namespace: upgrade-engine
    resourceVersion: "479"
    uid: e55de76e-5e05-4880-a7d7-fb2ec4ba8b7e
  spec:
    application: absent
  status:
    admitted: true
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: 'Cannot sync Application "absent" in namespace "upgrade-engine". Check
        spec.application, and create the run in the Application''s namespace. Cause:
        application not found'
      observedGeneration: 1
      reason: ApplicationNotFound
      status: "True"
      type: Failed
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: 'Cannot sync Application "absent" in namespace "upgrade-engine". Check
        spec.application, and create the run in the Application''s namespace. Cause:
        application not found'
      observedGeneration: 1
      reason: ApplicationNotFound
      status: "True"
      type: Stalled
    - lastTransitionTime: "2026-12-31T08:08:15Z"
      message: 'Cannot sync Application "absent" in namespace "upgrade-engine". Check
        spec.application, and create the run in the Application''s namespace. Cause:
        application not found'
      observedGeneration: 1
      reason: ApplicationNotFound
      status: "True"
      type: Finished
    finishedAt: "2026-12-31T08:08:15Z"
    history:
    - message: 'Cannot sync Application "absent" in namespace "upgrade-engine". Check
        spec.application, and create the run in the Application''s namespace. Cause:
        application not found'
      phase: Failed
      reason: ApplicationNotFound
      time: "2026-12-31T08:08:15.067Z"
    message: 'Cannot sync Application "absent" in namespace "upgrade-engine". Check
      spec.application, and create the run in the Application''s namespace. Cause:
      application not found'
    observedGeneration: 1
    phase: Failed
    queue:
      ticket: "478"
    reason: ApplicationNotFound
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:09Z"
    generateName: run-
    generation: 1
    name: first
    namespace: upgrade-engine
    resourceVersion: "411"
    uid: 846322cc-03fc-4c33-bf01-1791ce161665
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
    engine:
      finishedAt: "2026-12-31T08:08:10.605Z"
      message: successfully synced (all tasks run)
      phase: Succeeded
      plan:
        hookDigest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: dfeaf1373f40a0b3
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-apps
          revision: 461a3bc84113bcbf00a8e49003c54c739b226983
        specDigest: 080823f2b0086974
      revisions:
      - 461a3bc84113bcbf00a8e49003c54c739b226983
      startedAt: "2026-12-31T08:08:09Z"
      step: 2
    finishedAt: "2026-12-31T08:08:12Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:10Z"
      since: "2026-12-31T08:08:11.870Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "done".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:09.742Z"
    - attempt: 1
      message: The engine is syncing Application "done".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:09.918Z"
    - attempt: 1
      message: Synced Application "done" to 461a3bc. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:10.701Z"
    - attempt: 1
      message: Synced Application "done" to 461a3bc, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:12.077Z"
    message: Synced Application "done" to 461a3bc, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "301"
        uid: 84cd5dbb-90d1-4399-a4a0-8ee4a3009df8
      initiator: syncjob:first:846322cc-03fc-4c33-bf01-1791ce161665
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:09.742Z"
      requestedRevisions:
      - 461a3bc84113bcbf00a8e49003c54c739b226983
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:10.701Z"
      sourceDigest: dfeaf1373f40a0b3
      startedAt: "2026-12-31T08:08:09Z"
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:09.692Z"
      ticket: "370"
    reason: Healthy
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/done created
      name: done
      namespace: upgrade-engine
      result: Synced
    revision: 461a3bc84113bcbf00a8e49003c54c739b226983
    shortRevision: 461a3bc
    startedAt: "2026-12-31T08:08:09Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:16Z"
    generation: 1
    labels:
      syncjob.argoproj.io/policy: follow
      syncjob.argoproj.io/trigger: NewRevision
    name: follow-shop--6a670f425d
    namespace: upgrade-engine
    resourceVersion: "598"
    uid: 67f24b43-876b-4873-8094-13116b34b09b
  spec:
    application: shop
    promotion:
      over: {}
    reason: 'Policy follow: NewRevision'
    requestedBy:
      groups:
      - system:serviceaccounts
      - system:serviceaccounts:upgrade-engine
      - system:authenticated
      username: system:serviceaccount:upgrade-engine:deployer
    revision: c88dbb5ba73a39263a2ea452803413c540272298
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:19Z"
      message: Synced Application "shop" to c88dbb5, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:19Z"
      message: Synced Application "shop" to c88dbb5, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 3s
    engine:
      finishedAt: "2026-12-31T08:08:17.837Z"
      message: successfully synced (all tasks run)
      phase: Succeeded
      plan:
        hookDigest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: ae77ae0af352b595
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-shop
          revision: c88dbb5ba73a39263a2ea452803413c540272298
        specDigest: 67f551fdb9712bc5
      revisions:
      - c88dbb5ba73a39263a2ea452803413c540272298
      startedAt: "2026-12-31T08:08:16Z"
      step: 2
    finishedAt: "2026-12-31T08:08:19Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:18Z"
      since: "2026-12-31T08:08:19.214Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "shop".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:16.213Z"
    - attempt: 1
      message: The engine is syncing Application "shop".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:16.423Z"
    - attempt: 1
      message: Synced Application "shop" to c88dbb5. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:17.901Z"
    - attempt: 1
      message: Synced Application "shop" to c88dbb5, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:19.419Z"
    message: Synced Application "shop" to c88dbb5, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "382"
        uid: eca17ecc-e410-4035-8668-794b6cbbd506
      initiator: syncjob:follow-shop--6a670f425d:67f24b43-876b-4873-8094-13116b34b09b
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:16.213Z"
      requestedRevisions:
      - c88dbb5ba73a39263a2ea452803413c540272298
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:17.901Z"
      sourceDigest: ae77ae0af352b595
      startedAt: "2026-12-31T08:08:16Z"
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:16.213Z"
      ticket: "523"
    reason: Healthy
    resourceTotals:
      synced: 2
      total: 2
    resources:
    - kind: ConfigMap
      message: configmap/shop created
      name: shop
      namespace: upgrade-engine
      result: Synced
    - group: apps
      kind: Deployment
      message: deployment.apps/shop created
      name: shop
      namespace: upgrade-engine
      result: Synced
    revision: c88dbb5ba73a39263a2ea452803413c540272298
    shortRevision: c88dbb5
    startedAt: "2026-12-31T08:08:16Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:19Z"
    generation: 1
    labels:
      syncjob.argoproj.io/policy: follow
      syncjob.argoproj.io/trigger: NewRevision
    name: follow-shop--8b00431417
    namespace: upgrade-engine
    resourceVersion: "644"
    uid: ccb54a18-60e8-4878-b563-517596bbe12c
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
      - system:serviceaccounts:upgrade-engine
      - system:authenticated
      username: system:serviceaccount:upgrade-engine:deployer
    revision: b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:21Z"
      message: Synced Application "shop" to b17fe93, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:21Z"
      message: Synced Application "shop" to b17fe93, and it is Healthy.
      observedGeneration: 1
      reason: Healthy
      status: "True"
      type: Finished
    duration: 2s
    engine:
      finishedAt: "2026-12-31T08:08:20.569Z"
      message: successfully synced (all tasks run)
      phase: Succeeded
      plan:
        hookDigest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: ae77ae0af352b595
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-shop
          revision: b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
        specDigest: 67f551fdb9712bc5
      revisions:
      - b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
      startedAt: "2026-12-31T08:08:19Z"
      step: 2
    finishedAt: "2026-12-31T08:08:21Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:21Z"
      since: "2026-12-31T08:08:21.272Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "shop".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:19.544Z"
    - attempt: 1
      message: The engine is syncing Application "shop".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:19.649Z"
    - attempt: 1
      message: Synced Application "shop" to b17fe93. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:20.646Z"
    - attempt: 1
      message: Synced Application "shop" to b17fe93, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:21.272Z"
    message: Synced Application "shop" to b17fe93, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        nextHistoryID: 1
        operationDigest: 4bbd454b4bb4c7bc
        project: default
        resourceVersion: "593"
        uid: eca17ecc-e410-4035-8668-794b6cbbd506
      initiator: syncjob:follow-shop--8b00431417:ccb54a18-60e8-4878-b563-517596bbe12c
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:19.544Z"
      requestedRevisions:
      - b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:20.646Z"
      sourceDigest: ae77ae0af352b595
      startedAt: "2026-12-31T08:08:19Z"
    phase: Succeeded
    previousRevision: c88dbb5ba73a39263a2ea452803413c540272298
    queue:
      since: "2026-12-31T08:08:19.544Z"
      ticket: "599"
    reason: Healthy
    resourceTotals:
      synced: 2
      total: 2
    resources:
    - kind: ConfigMap
      message: configmap/shop unchanged
      name: shop
      namespace: upgrade-engine
      result: Synced
    - group: apps
      kind: Deployment
      message: deployment.apps/shop configured
      name: shop
      namespace: upgrade-engine
      result: Synced
    revision: b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
    shortRevision: b17fe93
    startedAt: "2026-12-31T08:08:19Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:22Z"
    finalizers:
    - syncjob.argoproj.io/record-result
    - syncjob.argoproj.io/stop-sync
    generation: 1
    labels:
      syncjob.argoproj.io/role: sync
      syncjob.argoproj.io/sequence: mid-step
      syncjob.argoproj.io/step: canary
    name: mid-step-canary--8191459519
    namespace: upgrade-engine
    ownerReferences:
    - apiVersion: syncjob.argoproj.io/v1alpha1
      controller: true
      kind: ApplicationSyncSequence
      name: mid-step
      uid: 7274ba9d-7bd7-4ad3-a2fc-59a164809d73
    resourceVersion: "777"
    uid: 8c961493-e0cb-42c7-baeb-1e6b7759deae
  spec:
    application: canary
    promotion: {}
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:23Z"
      message: 'The engine is syncing Application "canary": waiting for completion
        of hook batch/Job/canary-gate'
      observedGeneration: 1
      reason: Syncing
      status: "True"
      type: Reconciling
    engine:
      message: waiting for completion of hook batch/Job/canary-gate
      phase: Running
      plan:
        hookDigest: ae8561eb6499cc364c1b054b032108a32217d3d838757491a3acdfe60fe918f4
        hooks:
        - apiVersion: batch/v1
          kind: Job
          namespace: upgrade-engine
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: 3ce530cf33e7189f
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-apps
          revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        specDigest: 5fae9fb2744d63a2
      revisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      startedAt: "2026-12-31T08:08:23Z"
      step: 3
      tasks:
      - apiVersion: batch/v1
        hook: true
        kind: Job
        message: job.batch/canary-gate created
        name: canary-gate
        namespace: upgrade-engine
        phase: PreSync
        state: Running
    history:
    - message: Asking Argo CD to sync Application "canary".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:23.132Z"
    - attempt: 1
      message: The engine is syncing Application "canary".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:23.175Z"
    message: 'The engine is syncing Application "canary": waiting for completion of
      hook batch/Job/canary-gate'
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "673"
        uid: 6737d1b2-2117-4ca6-b52f-564bbfa32414
      initiator: syncjob:mid-step-canary--8191459519:8c961493-e0cb-42c7-baeb-1e6b7759deae
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:23.132Z"
      requestedRevisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      sourceDigest: 3ce530cf33e7189f
      startedAt: "2026-12-31T08:08:23Z"
    phase: Running
    queue:
      since: "2026-12-31T08:08:23.000Z"
      ticket: "680"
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
      namespace: upgrade-engine
      result: Running
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:23Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:24Z"
    generateName: run-
    generation: 1
    name: queued
    namespace: upgrade-engine
    resourceVersion: "722"
    uid: 74a28092-a5f3-42a1-9d62-243b8e13b37f
  spec:
    application: held
  status:
    admitted: true
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: Waiting for ApplicationSync "syncing" to finish.
      observedGeneration: 1
      reason: WaitingForTurn
      status: "True"
      type: Reconciling
    history:
    - message: Waiting for ApplicationSync "syncing" to finish.
      phase: Queued
      reason: WaitingForTurn
      time: "2026-12-31T08:08:24.186Z"
    message: Waiting for ApplicationSync "syncing" to finish.
    observedGeneration: 1
    phase: Queued
    queue:
      behind: syncing
      since: "2026-12-31T08:08:24.186Z"
      ticket: "713"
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
    name: released-done--7fcc3aa751
    namespace: upgrade-engine
    ownerReferences:
    - apiVersion: syncjob.argoproj.io/v1alpha1
      controller: true
      kind: ApplicationSyncSequence
      name: released
      uid: 2f5bb680-ff2e-4abd-a80f-18b2671ca7dc
    resourceVersion: "468"
    uid: 7a3939d8-ab33-46f1-a1dc-301366811730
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
    engine:
      finishedAt: "2026-12-31T08:08:13.613Z"
      message: successfully synced (all tasks run)
      phase: Succeeded
      plan:
        hookDigest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: dfeaf1373f40a0b3
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-apps
          revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
        specDigest: 080823f2b0086974
      revisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      startedAt: "2026-12-31T08:08:12Z"
      step: 2
    finishedAt: "2026-12-31T08:08:13Z"
    health:
      lastTransitionTime: "2026-12-31T08:08:10Z"
      since: "2026-12-31T08:08:13.796Z"
      status: Healthy
    history:
    - message: Asking Argo CD to sync Application "done".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:12.685Z"
    - attempt: 1
      message: The engine is syncing Application "done".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:12.691Z"
    - attempt: 1
      message: Synced Application "done" to 0d9ef6c. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:13.663Z"
    - attempt: 1
      message: Synced Application "done" to 0d9ef6c, and it is Healthy.
      phase: Succeeded
      reason: Healthy
      time: "2026-12-31T08:08:13.796Z"
    message: Synced Application "done" to 0d9ef6c, and it is Healthy.
    observedGeneration: 1
    operation:
      before:
        nextHistoryID: 1
        operationDigest: 5852f452125fe466
        project: default
        resourceVersion: "427"
        uid: 84cd5dbb-90d1-4399-a4a0-8ee4a3009df8
      initiator: syncjob:released-done--7fcc3aa751:7a3939d8-ab33-46f1-a1dc-301366811730
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:12.685Z"
      requestedRevisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:13.663Z"
      sourceDigest: dfeaf1373f40a0b3
      startedAt: "2026-12-31T08:08:12Z"
    phase: Succeeded
    previousRevision: 461a3bc84113bcbf00a8e49003c54c739b226983
    queue:
      since: "2026-12-31T08:08:12.645Z"
      ticket: "433"
    reason: Healthy
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - kind: ConfigMap
      message: configmap/done configured
      name: done
      namespace: upgrade-engine
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:12Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:21Z"
    finalizers:
    - syncjob.argoproj.io/stop-sync
    generateName: run-
    generation: 1
    name: syncing
    namespace: upgrade-engine
    resourceVersion: "734"
    uid: e4ec06cc-a3a6-4902-bd33-236d82a58a82
  spec:
    application: held
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:21Z"
      message: 'The engine is syncing Application "held": waiting for completion of
        hook batch/Job/held-gate'
      observedGeneration: 1
      reason: Syncing
      status: "True"
      type: Reconciling
    engine:
      message: waiting for completion of hook batch/Job/held-gate
      phase: Running
      plan:
        hookDigest: 6010d9fb4a07e7b8d44b80ec143700af7f9cc5bdb515f8568504aaaab84ff391
        hooks:
        - apiVersion: batch/v1
          kind: Job
          namespace: upgrade-engine
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: 643e721111849560
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-apps
          revision: main
        specDigest: 515eb26176d1cc3a
      revisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      startedAt: "2026-12-31T08:08:22Z"
      step: 3
      tasks:
      - apiVersion: batch/v1
        hook: true
        kind: Job
        message: job.batch/held-gate created
        name: held-gate
        namespace: upgrade-engine
        phase: PreSync
        state: Running
    history:
    - message: Asking Argo CD to sync Application "held".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:21.959Z"
    - attempt: 1
      message: The engine is syncing Application "held".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:22.175Z"
    message: 'The engine is syncing Application "held": waiting for completion of
      hook batch/Job/held-gate'
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "315"
        uid: d6141ce4-1b2f-44ac-91f8-ffe3cf2ee9a2
      initiator: syncjob:syncing:e4ec06cc-a3a6-4902-bd33-236d82a58a82
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:21.959Z"
      sourceDigest: 643e721111849560
      startedAt: "2026-12-31T08:08:22Z"
    phase: Running
    queue:
      since: "2026-12-31T08:08:21.847Z"
      ticket: "651"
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
      namespace: upgrade-engine
      result: Running
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:21Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSync
  metadata:
    creationTimestamp: "2026-12-31T08:08:24Z"
    finalizers:
    - syncjob.argoproj.io/stop-sync
    generateName: run-
    generation: 1
    name: waiting-for-health
    namespace: upgrade-engine
    resourceVersion: "814"
    uid: 9a58968a-08f9-4e83-8531-d2fbc2b6d6c4
  spec:
    application: slow
  status:
    admitted: true
    attempts: 1
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:24Z"
      message: Synced Application "slow" to 0d9ef6c. It is Progressing.
      observedGeneration: 1
      reason: WaitingForHealth
      status: "True"
      type: Reconciling
    engine:
      finishedAt: "2026-12-31T08:08:26.958Z"
      message: successfully synced (all tasks run)
      phase: Succeeded
      plan:
        hookDigest: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
        server: https://kubernetes.default.svc
      request:
        retry: '{}'
        sourceDigest: e59fd97e839d9cbd
        sources:
        - repoURL: file:///tmp/syncjob-upgrade/engine-apps
          revision: main
        specDigest: 14e90b97d01816dc
      revisions:
      - 0d9ef6c2a227d6d338a3c2a033585589a0240261
      startedAt: "2026-12-31T08:08:25Z"
      step: 2
    health:
      lastTransitionTime: "2026-12-31T08:08:27Z"
      since: "2026-12-31T08:08:27.276Z"
      status: Progressing
    history:
    - message: Asking Argo CD to sync Application "slow".
      phase: Queued
      reason: Starting
      time: "2026-12-31T08:08:24.786Z"
    - attempt: 1
      message: The engine is syncing Application "slow".
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:25.199Z"
    - attempt: 1
      message: Synced Application "slow" to 0d9ef6c. Waiting for Argo CD to report
        the health after the sync.
      phase: Running
      reason: WaitingForHealth
      time: "2026-12-31T08:08:27.134Z"
    message: Synced Application "slow" to 0d9ef6c. It is Progressing.
    observedGeneration: 1
    operation:
      before:
        project: default
        resourceVersion: "354"
        uid: 871c6a65-00af-4899-a585-d9484ff34bfb
      initiator: syncjob:waiting-for-health:9a58968a-08f9-4e83-8531-d2fbc2b6d6c4
      requestDigest: engine
      requestedAt: "2026-12-31T08:08:24.786Z"
      result: Succeeded
      resultSeenAt: "2026-12-31T08:08:27.134Z"
      sourceDigest: e59fd97e839d9cbd
      startedAt: "2026-12-31T08:08:25Z"
    phase: Running
    queue:
      since: "2026-12-31T08:08:24.636Z"
      ticket: "732"
    reason: WaitingForHealth
    resourceTotals:
      synced: 1
      total: 1
    resources:
    - group: apps
      kind: Deployment
      message: deployment.apps/web created
      name: web
      namespace: upgrade-engine
      result: Synced
    revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:24Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncSequence
  metadata:
    creationTimestamp: "2026-12-31T08:08:21Z"
    finalizers:
    - syncjob.argoproj.io/stop-children
    generation: 1
    name: awaiting-approval
    namespace: upgrade-engine
    resourceVersion: "754"
    uid: 5a131724-3804-4644-bac8-aaa1cf46bc22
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
      since: "2026-12-31T08:08:21.649Z"
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:21Z"
      message: 'Step "prod": It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl
        syncjob approve awaiting-approval`.'
      observedGeneration: 1
      reason: WaitingForApproval
      status: "True"
      type: Reconciling
    currentStep: prod
    digest: sha256:29abf8af784ae6d128cd823231a010b62e9011aca63f80bacadf75546175d4d5
    history:
    - message: Resolving the revisions through Application "dev".
      phase: Running
      reason: Pinning
      time: "2026-12-31T08:08:21.649Z"
    - message: 'Step "dev": Syncing dev to 0d9ef6c.'
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:22.174Z"
    - message: 'Step "prod": It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl
        syncjob approve awaiting-approval`.'
      phase: Running
      reason: WaitingForApproval
      time: "2026-12-31T08:08:24.898Z"
    message: 'Step "prod": It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl
      syncjob approve awaiting-approval`.'
    observedGeneration: 1
    phase: Running
    pins:
    - name: main
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    progress: 1/2
    queue:
      since: "2026-12-31T08:08:21.649Z"
      ticket: "648"
    reason: WaitingForApproval
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:21Z"
    steps:
    - applications:
      - changed: true
        name: dev
        phase: Succeeded
        pins:
        - 0
        reason: Healthy
      finishedAt: "2026-12-31T08:08:24Z"
      message: All its Applications succeeded.
      name: dev
      phase: Succeeded
      reason: Completed
      startedAt: "2026-12-31T08:08:22Z"
    - applications:
      - name: prod
        pins:
        - 0
      approvalRequestedAt: "2026-12-31T08:08:24Z"
      awaitingApprovalSince: "2026-12-31T08:08:24.898Z"
      message: It has 0 of 1 approvals for 0d9ef6c. Give one with `kubectl syncjob
        approve awaiting-approval`.
      name: prod
      phase: Pending
      reason: WaitingForApproval
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncSequence
  metadata:
    creationTimestamp: "2026-12-31T08:08:21Z"
    finalizers:
    - syncjob.argoproj.io/stop-children
    generation: 1
    name: mid-step
    namespace: upgrade-engine
    resourceVersion: "710"
    uid: 7274ba9d-7bd7-4ad3-a2fc-59a164809d73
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
      since: "2026-12-31T08:08:21.983Z"
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:21Z"
      message: 'Step "canary": Syncing canary to 0d9ef6c.'
      observedGeneration: 1
      reason: Syncing
      status: "True"
      type: Reconciling
    currentStep: canary
    digest: sha256:2e4b6276e3e5eb8a664f17cccec2100481cc2144b5f87cf19566f85f2408ba95
    history:
    - message: Waiting for the earlier sequence "awaiting-approval".
      phase: Queued
      reason: WaitingForTurn
      time: "2026-12-31T08:08:21.779Z"
    - message: Resolving the revisions through Application "canary".
      phase: Running
      reason: Pinning
      time: "2026-12-31T08:08:21.983Z"
    - message: 'Step "canary": Syncing canary to 0d9ef6c.'
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:22.773Z"
    message: 'Step "canary": Syncing canary to 0d9ef6c.'
    observedGeneration: 1
    phase: Running
    pins:
    - name: main
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    progress: 0/2
    queue:
      since: "2026-12-31T08:08:21.779Z"
      ticket: "649"
    reason: Syncing
    shortRevision: 0d9ef6c
    startedAt: "2026-12-31T08:08:21Z"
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
      startedAt: "2026-12-31T08:08:22Z"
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
    namespace: upgrade-engine
    resourceVersion: "477"
    uid: 2f5bb680-ff2e-4abd-a80f-18b2671ca7dc
  spec:
    steps:
    - applications:
      - done
      name: done
      soak: 1
  status:
    admitted: true
    clock:
      since: "2026-12-31T08:08:12.241Z"
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:14Z"
      message: All steps succeeded at 0d9ef6c.
      observedGeneration: 1
      reason: Completed
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:14Z"
      message: All steps succeeded at 0d9ef6c.
      observedGeneration: 1
      reason: Completed
      status: "True"
      type: Finished
    digest: sha256:99f6b1cbc5ba4c57734b792200700783276cbf378a4330a86a384aaab033e609
    duration: 2s
    finishedAt: "2026-12-31T08:08:14Z"
    history:
    - message: Resolving the revisions through Application "done".
      phase: Running
      reason: Pinning
      time: "2026-12-31T08:08:12.241Z"
    - message: 'Step "done": Syncing done to 0d9ef6c.'
      phase: Running
      reason: Syncing
      time: "2026-12-31T08:08:12.528Z"
    - message: 'Step "done": Reading its Applications.'
      phase: Running
      reason: Soaking
      time: "2026-12-31T08:08:13.885Z"
    - message: All steps succeeded at 0d9ef6c.
      phase: Succeeded
      reason: Completed
      time: "2026-12-31T08:08:14.955Z"
    message: All steps succeeded at 0d9ef6c.
    observedGeneration: 1
    phase: Succeeded
    pins:
    - name: main
      repoURL: file:///tmp/syncjob-upgrade/engine-apps
      revision: 0d9ef6c2a227d6d338a3c2a033585589a0240261
    progress: 1/1
    queue:
      since: "2026-12-31T08:08:12.241Z"
      ticket: "416"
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
      finishedAt: "2026-12-31T08:08:14Z"
      message: All its Applications succeeded.
      name: done
      phase: Succeeded
      reason: Completed
      soak:
        healthy: true
        passed: true
        since: "2026-12-31T08:08:13.947Z"
        transitions: 5881e54daf2e69bb
      startedAt: "2026-12-31T08:08:12Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationWriteBack
  metadata:
    creationTimestamp: "2026-12-31T08:08:15Z"
    generation: 1
    name: committed
    namespace: upgrade-engine
    resourceVersion: "550"
    uid: bb79598e-a86b-42f5-9150-ce4c4ab2870d
  spec:
    application: shop
    images:
    - name: registry.example.com/shop
      tag: v2
  status:
    admitted: true
    branch: main
    candidates:
    - b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
    commit: b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:16Z"
      message: Pushed b17fe93 to main.
      observedGeneration: 1
      reason: Committed
      status: "True"
      type: Complete
    - lastTransitionTime: "2026-12-31T08:08:16Z"
      message: Pushed b17fe93 to main.
      observedGeneration: 1
      reason: Committed
      status: "True"
      type: Finished
    duration: 1s
    files:
    - chart/.argocd-source-upgrade-engine_shop.yaml
    finishedAt: "2026-12-31T08:08:16Z"
    history:
    - message: Making the commit.
      phase: Running
      reason: Committing
      time: "2026-12-31T08:08:15.984Z"
    - message: Pushed b17fe93 to main.
      phase: Succeeded
      reason: Committed
      time: "2026-12-31T08:08:16.572Z"
    message: Pushed b17fe93 to main.
    observedGeneration: 1
    phase: Succeeded
    queue:
      since: "2026-12-31T08:08:15.984Z"
      ticket: "511"
    reason: Committed
    repository: file:///tmp/syncjob-upgrade/engine-shop
    revision: b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
    shortCommit: b17fe93
    startedAt: "2026-12-31T08:08:15Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationWriteBack
  metadata:
    creationTimestamp: "2026-12-31T08:08:28Z"
    finalizers:
    - syncjob.argoproj.io/settle-write-back
    generation: 1
    name: pushing
    namespace: upgrade-engine
    resourceVersion: "840"
    uid: 796cf090-d10b-4bae-bb7a-3238a3ab8e53
  spec:
    application: shop
    images:
    - name: registry.example.com/shop
      tag: v3
  status:
    admitted: true
    branch: main
    candidates:
    - 86d579dd540ae3a50d44c080a14fb81cf489e1b8
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:28Z"
      message: Making the commit.
      observedGeneration: 1
      reason: Committing
      status: "True"
      type: Reconciling
    files:
    - chart/.argocd-source-upgrade-engine_shop.yaml
    history:
    - message: Making the commit.
      phase: Running
      reason: Committing
      time: "2026-12-31T08:08:28.092Z"
    message: Making the commit.
    observedGeneration: 1
    phase: Running
    queue:
      since: "2026-12-31T08:08:28.088Z"
      ticket: "834"
    reason: Committing
    repository: file:///tmp/syncjob-upgrade/engine-shop
    startedAt: "2026-12-31T08:08:28Z"
- apiVersion: syncjob.argoproj.io/v1alpha1
  kind: ApplicationSyncPolicy
  metadata:
    creationTimestamp: "2026-12-31T08:08:15Z"
    generation: 1
    name: follow
    namespace: upgrade-engine
    resourceVersion: "646"
    uid: c67da56b-614f-4c89-abfd-5a1a1fbe4f61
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
    - destination: dd2e1f27b7be8d82
      judgedUntil: "2026-12-31T08:08:19Z"
      lastSyncedAt: "2026-12-31T08:08:19Z"
      lastSyncedRevisions:
      - b17fe93d2ef1a0e9f42d22647b355b1143cb75b0
      lastSyncedRun: follow-shop--8b00431417
      lastSyncedSource: ae77ae0af352b595
      matchedWith: dc0ebfc8e77bad87
      message: It matches b17fe93, and is Healthy.
      name: shop
      reason: Healthy
      source: 292a2598bec47e47
      state: Synced
      target: e06b7e616d7b50be
      uid: eca17ecc-e410-4035-8668-794b6cbbd506
      update:
        run:
          finishedAt: "2026-12-31T08:08:21Z"
          name: follow-shop--8b00431417
          phase: Succeeded
          reason: Healthy
          trigger: NewRevision
    conditions:
    - lastTransitionTime: "2026-12-31T08:08:21Z"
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
    data 167
    Update shop: registry.example.com/shop:v2

    Syncjob-Run: upgrade-engine/committed
    Syncjob-Run-UID: bb79598e-a86b-42f5-9150-ce4c4ab2870d
    Syncjob-Requested-By: anonymous
    from :5
    M 100644 :6 chart/.argocd-source-upgrade-engine_shop.yaml

