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
  - expression: |-
      request.operation == 'UPDATE' && has(oldObject.operation) && object.operation.?info.orValue([]) == oldObject.operation.?info.orValue([]) && object.operation.?initiatedBy.?username.orValue('') == oldObject.operation.?initiatedBy.?username.orValue('') && ['revision', 'revisions', 'prune', 'dryRun', 'resources', 'manifests', 'syncOptions', 'syncStrategy'].all(field,

        dyn(object.operation.?sync.orValue({}))[?field] == dyn(oldObject.operation.?sync.orValue({}))[?field])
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
