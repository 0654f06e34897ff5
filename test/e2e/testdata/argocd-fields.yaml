# What becomes of each field of Argo CD's CRDs when Argo CD does the sync.
#
#   used     syncjob reads it to decide, or writes it.
#   carried  It takes effect though syncjob does not look at it: it stays in the spec, or is copied into the operation whole.
#   refused  A run fails, and names it.
#
# A field that is not here yet is carried, except directly under syncPolicy or in a sync window, where the operation
# executor refuses it. The engine refuses every field that its own types lack. Before you class a new field as carried,
# check that it changes neither what a revision resolves to, nor which files are read, nor when auto-sync acts.
applications.argoproj.io:
  spec:
    project: used
    destination: {server: used, name: used, namespace: used}
    info: {name: carried, value: carried}
    revisionHistoryLimit: carried
    ignoreDifferences:
      {group: carried, kind: carried, namespace: carried, name: carried, jsonPointers: carried, jqPathExpressions: carried, managedFieldsManagers: carried}
    source: &source
      name: used
      repoURL: used
      chart: used
      path: used
      ref: used
      targetRevision: used
      tagPrefix: used
      directory: &directory
        recurse: used
        include: carried
        exclude: carried
        disableExtensionFilter: carried
        jsonnet:
          libs: used
          extVars: &variable {name: carried, value: carried, code: carried}
          tlas: *variable
      helm: &helm
        valueFiles: used
        values: used
        valuesObject: used
        parameters: {name: used, value: used, forceString: used}
        fileParameters: {name: carried, path: used}
        ignoreMissingValueFiles: carried
        apiVersions: carried
        kubeVersion: carried
        namespace: carried
        passCredentials: carried
        releaseName: carried
        skipCrds: carried
        skipSchemaValidation: carried
        skipTests: carried
        version: carried
      kustomize: &kustomize
        images: used
        components: used
        ignoreMissingComponents: carried
        apiVersions: carried
        kubeVersion: carried
        commonAnnotations: carried
        commonAnnotationsEnvsubst: carried
        commonLabels: carried
        forceCommonAnnotations: carried
        forceCommonLabels: carried
        labelIncludeTemplates: carried
        labelWithoutSelector: carried
        namePrefix: carried
        nameSuffix: carried
        namespace: carried
        replicas: {name: carried, count: carried}
        version: carried
        patches:
          options: carried
          patch: carried
          path: carried
          target:
            {group: carried, version: carried, kind: carried, namespace: carried, name: carried, labelSelector: carried, annotationSelector: carried}
      plugin: &plugin
        name: carried
        env: {name: carried, value: carried}
        parameters: {name: carried, string: carried, array: carried, map: carried}
    sources: *source
    sourceHydrator:
      drySource: {repoURL: used, targetRevision: used, path: carried, directory: *directory, helm: *helm, kustomize: *kustomize, plugin: *plugin}
      syncSource: {repoURL: used, targetBranch: used, path: carried}
      hydrateTo: {targetBranch: carried}
    syncPolicy:
      automated: {enabled: used, prune: carried, selfHeal: carried, allowEmpty: carried}
      managedNamespaceMetadata: {labels: carried, annotations: carried}
      syncOptions: used
      retry:
        limit: carried
        refresh: used
        backoff: {duration: carried, factor: carried, maxDuration: carried}
  operation:
    info: {name: used, value: used}
    initiatedBy: {username: used, automated: used}
    retry:
      limit: used
      refresh: used
      backoff: {duration: used, factor: used, maxDuration: used}
    sync:
      revision: used
      revisions: used
      source: *source
      sources: *source
      dryRun: used
      prune: used
      manifests: used
      resources: {group: used, kind: used, namespace: used, name: used}
      syncOptions: used
      syncStrategy: {apply: {force: used}, hook: {force: used}}
      autoHealAttemptsCount: carried
appprojects.argoproj.io:
  spec.syncWindows:
    kind: used
    schedule: used
    duration: used
    timeZone: used
    applications: used
    namespaces: used
    clusters: used
    andOperator: used
    manualSync: used
    description: carried
    syncOverrun: carried
