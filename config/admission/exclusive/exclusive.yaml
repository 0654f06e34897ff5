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
    - name: unchanged
      expression: >-
        request.operation == 'UPDATE' && has(oldObject.operation) &&
        object.operation.?info.orValue([]) == oldObject.operation.?info.orValue([]) &&
        object.operation.?initiatedBy.?username.orValue('') == oldObject.operation.?initiatedBy.?username.orValue('') &&
        ['revision', 'revisions', 'prune', 'dryRun', 'resources', 'manifests', 'syncOptions', 'syncStrategy'].all(field,
          dyn(object.operation.?sync.orValue({}))[?field] == dyn(oldObject.operation.?sync.orValue({}))[?field])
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
