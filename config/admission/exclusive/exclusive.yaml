# On Applications labelled syncjob.argoproj.io/exclusive=true, nobody but syncjob starts a sync.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: syncjob-exclusive
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchLabels:
        syncjob.argoproj.io/exclusive: "true"
    resourceRules:
      - apiGroups: [argoproj.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [applications]
  matchConditions:
    # Argo CD finishes an operation by removing it.
    - name: has-an-operation
      expression: has(object.operation)
  variables:
    - name: runs
      expression: dyn(authorizer.group('admission.syncjob.argoproj.io').resource('runs').namespace(request.namespace))
    # To terminate, Argo CD writes the whole Application back, with its own spelling of what is empty.
    - name: is
      expression: dyn(object.operation)
    - name: was
      expression: dyn(oldObject.operation)
    - name: sameRetry
      expression: >-
        [[variables.is.?retry.orValue({}), variables.was.?retry.orValue({})]].all(r,
          r[0].?limit.orValue(0) == r[1].?limit.orValue(0) && r[0].?refresh.orValue(false) == r[1].?refresh.orValue(false) &&
          r[0].?backoff.?factor == r[1].?backoff.?factor &&
          ['duration', 'maxDuration'].all(field, r[0].?backoff[?field].orValue('') == r[1].?backoff[?field].orValue('')))
    - name: sources
      expression: "[dyn(variables.is.?sync.?sources.orValue([])), dyn(variables.was.?sync.?sources.orValue([]))]"
    - name: origins
      expression: >-
        variables.sources.map(list, list.map(source, ['repoURL', 'path', 'chart', 'targetRevision', 'ref'].map(field, source[?field].orValue(''))))
    - name: settings
      expression: >-
        variables.sources.map(list, list.map(source, [
          dyn(['helm', 'kustomize', 'plugin'].map(tool, source[?tool].orValue({}))),
          dyn(['include', 'exclude'].map(field, source.?directory[?field].orValue(''))),
          dyn(source.?directory.?recurse.orValue(false)), dyn(source.?directory.?jsonnet.orValue({}))]))
    # A tool's settings nest too deep to be compared apart from their spelling, so a termination is let off that.
    - name: sameSources
      expression: >-
        variables.origins[0] == variables.origins[1] &&
        (variables.settings[0] == variables.settings[1] || object.?status.?operationState.?phase.orValue('') == 'Terminating')
    - name: unchanged
      expression: >-
        request.operation == 'UPDATE' && has(oldObject.operation) &&
        object.operation.?info.orValue([]) == oldObject.operation.?info.orValue([]) &&
        object.operation.?initiatedBy.?username.orValue('') == oldObject.operation.?initiatedBy.?username.orValue('') &&
        ['revision', 'revisions', 'source', 'prune', 'dryRun', 'resources', 'manifests', 'syncOptions', 'syncStrategy'].all(field,
          dyn(object.operation.?sync.orValue({}))[?field] == dyn(oldObject.operation.?sync.orValue({}))[?field]) &&
        variables.sameRetry && variables.sameSources
  validations:
    # Argo CD and administrators have every verb. Only syncjob has this one, and not one that nobody is ever given.
    - expression: variables.unchanged || (variables.runs.check('control').allowed() && !variables.runs.check('never-granted').allowed())
      reason: Forbidden
      messageExpression: >-
        'Application ' + object.metadata.name + ' is synced only through syncjob. Use: kubectl syncjob sync ' +
        object.metadata.name + ' -n ' + request.namespace
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: syncjob-exclusive
spec:
  policyName: syncjob-exclusive
  validationActions: [Deny]
