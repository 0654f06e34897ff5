# Who may create, change and delete an ApplicationSync.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: syncjob-applicationsyncs
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [syncjob.argoproj.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [applicationsyncs]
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
    - name: maySync
      expression: authorizer.group('argoproj.io').resource('applications').namespace(request.namespace).name(variables.spec.application).check('sync').allowed()
  validations:
    - expression: "!variables.create || variables.controller || !(has(object.spec.observed) || has(object.spec.origin) || has(object.spec.promotion))"
      reason: Forbidden
      message: only syncjob's controller may set spec.observed, spec.origin and spec.promotion
    - expression: "!variables.create || has(object.spec.observed) || has(object.spec.promotion) || variables.maySync"
      reason: Forbidden
      messageExpression: request.userInfo.username + ' lacks the verb sync on Application ' + variables.spec.application
    # With a requester, the controller can tell the Application's own revisions from others. Admission cannot.
    - expression: >-
        !variables.create || has(object.spec.requestedBy) || has(object.spec.promotion) ||
        !(has(object.spec.revision) || has(object.spec.revisions)) ||
        authorizer.group('argoproj.io').resource('applications').namespace(request.namespace).name(variables.spec.application).check('override').allowed()
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' lacks the verb override on Application ' + variables.spec.application +
        ', which a run without spec.requestedBy needs to name any revision'
    - expression: >-
        variables.create || variables.controller ||
        variables.spec.?requestedBy.?username.orValue('') == request.userInfo.username ||
        variables.maySync || authorizer.requestResource.check('administer').allowed()
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' may not change or delete somebody else\'s run without the verb sync on Application ' +
        variables.spec.application
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: syncjob-applicationsyncs
spec:
  policyName: syncjob-applicationsyncs
  validationActions: [Deny]
