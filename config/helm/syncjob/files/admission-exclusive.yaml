# Generated from config/admission/exclusive by `make generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: syncjob-exclusive
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(object.operation)
    name: has-an-operation
  matchConstraints:
    objectSelector:
      matchLabels:
        syncjob.argoproj.io/exclusive: "true"
    resourceRules:
    - apiGroups:
      - argoproj.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - applications
  validations:
  - expression: variables.unchanged || (variables.runs.check('control').allowed()
      && !variables.runs.check('never-granted').allowed())
    messageExpression: '''Application '' + object.metadata.name + '' is synced only
      through syncjob. Use: kubectl syncjob sync '' + object.metadata.name + '' -n
      '' + request.namespace'
    reason: Forbidden
  variables:
  - expression: dyn(authorizer.group('admission.syncjob.argoproj.io').resource('runs').namespace(request.namespace))
    name: runs
  - expression: dyn(object.operation)
    name: is
  - expression: dyn(oldObject.operation)
    name: was
  - expression: |-
      [[variables.is.?retry.orValue({}), variables.was.?retry.orValue({})]].all(r,

        r[0].?limit.orValue(0) == r[1].?limit.orValue(0) && r[0].?refresh.orValue(false) == r[1].?refresh.orValue(false) &&
        r[0].?backoff.?factor == r[1].?backoff.?factor &&
        ['duration', 'maxDuration'].all(field, r[0].?backoff[?field].orValue('') == r[1].?backoff[?field].orValue('')))
    name: sameRetry
  - expression: '[dyn(variables.is.?sync.?sources.orValue([])), dyn(variables.was.?sync.?sources.orValue([]))]'
    name: sources
  - expression: variables.sources.map(list, list.map(source, ['repoURL', 'path', 'chart',
      'targetRevision', 'ref'].map(field, source[?field].orValue(''))))
    name: origins
  - expression: |-
      variables.sources.map(list, list.map(source, [

        dyn(['helm', 'kustomize', 'plugin'].map(tool, source[?tool].orValue({}))),
        dyn(['include', 'exclude'].map(field, source.?directory[?field].orValue(''))),
        dyn(source.?directory.?recurse.orValue(false)), dyn(source.?directory.?jsonnet.orValue({}))]))
    name: settings
  - expression: variables.origins[0] == variables.origins[1] && (variables.settings[0]
      == variables.settings[1] || object.?status.?operationState.?phase.orValue('')
      == 'Terminating')
    name: sameSources
  - expression: |-
      request.operation == 'UPDATE' && has(oldObject.operation) && object.operation.?info.orValue([]) == oldObject.operation.?info.orValue([]) && object.operation.?initiatedBy.?username.orValue('') == oldObject.operation.?initiatedBy.?username.orValue('') && ['revision', 'revisions', 'source', 'prune', 'dryRun', 'resources', 'manifests', 'syncOptions', 'syncStrategy'].all(field,

        dyn(object.operation.?sync.orValue({}))[?field] == dyn(oldObject.operation.?sync.orValue({}))[?field]) &&
      variables.sameRetry && variables.sameSources
    name: unchanged
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: syncjob-exclusive
spec:
  policyName: syncjob-exclusive
  validationActions:
  - Deny
