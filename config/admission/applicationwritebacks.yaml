# Who may create, change and delete an ApplicationWriteBack. The controller checks its files.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: syncjob-applicationwritebacks
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [syncjob.argoproj.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [applicationwritebacks]
  matchConditions:
    # Kubernetes must be able to collect runs and to delete their namespace.
    - name: not-kubernetes-tidying-up
      expression: >-
        request.operation == 'CREATE' || !(request.userInfo.username in ['system:kube-controller-manager',
        'system:serviceaccount:kube-system:generic-garbage-collector', 'system:serviceaccount:kube-system:namespace-controller'])
  variables:
    - name: controller
      expression: authorizer.group('admission.syncjob.argoproj.io').resource('runs').namespace(request.namespace).check('control').allowed()
    - name: create
      expression: request.operation == 'CREATE'
    - name: spec
      expression: "variables.create ? object.spec : oldObject.spec"
    - name: byHand
      expression: variables.create && !has(object.spec.promotion)
    - name: anonymous
      expression: variables.byHand && !has(object.spec.requestedBy)
    - name: administers
      expression: authorizer.requestResource.check('administer').allowed()
    - name: applications
      expression: dyn(authorizer.group('argoproj.io').resource('applications').namespace(request.namespace))
    - name: mayWrite
      expression: variables.applications.name(variables.spec.application).check('writeback').allowed()
  validations:
    - expression: "!variables.create || variables.byHand || variables.controller"
      reason: Forbidden
      message: only syncjob's controller may set spec.promotion
    - expression: "!variables.anonymous || variables.administers"
      reason: Forbidden
      message: a write-back needs spec.requestedBy, unless you have the verb administer; kubectl syncjob set-image fills it in
    - expression: "!variables.byHand || variables.mayWrite"
      reason: Forbidden
      messageExpression: request.userInfo.username + ' lacks the verb writeback on Application ' + variables.spec.application
    - expression: >-
        !variables.anonymous || !has(object.spec.secretName) ||
        authorizer.group('').resource('secrets').namespace(request.namespace).name(object.spec.secretName).check('get').allowed()
      reason: Forbidden
      messageExpression: request.userInfo.username + ' may not read Secret ' + object.spec.secretName
    - expression: >-
        variables.create || variables.controller ||
        variables.spec.?requestedBy.?username.orValue('') == request.userInfo.username || variables.administers ||
        (has(variables.spec.additional) ? variables.applications.check('writeback').allowed() : variables.mayWrite)
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' may not change or delete somebody else\'s write-back without the verb writeback on ' +
        (has(variables.spec.additional) ? 'all Applications of the namespace' : 'Application ' + variables.spec.application)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: syncjob-applicationwritebacks
spec:
  policyName: syncjob-applicationwritebacks
  validationActions: [Deny]
