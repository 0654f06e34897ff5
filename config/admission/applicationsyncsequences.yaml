# Who may create, approve, change and delete an ApplicationSyncSequence. The controller checks its Applications.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: syncjob-applicationsyncsequences
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [syncjob.argoproj.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [applicationsyncsequences]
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
    - name: update
      expression: request.operation == 'UPDATE'
    - name: anonymous
      expression: variables.create && !has(object.spec.requestedBy)
    - name: administers
      expression: authorizer.requestResource.check('administer').allowed()
    - name: applications
      expression: dyn(authorizer.group('argoproj.io').resource('applications').namespace(request.namespace))
    - name: steps
      expression: oldObject.?status.?steps.orValue([])
    - name: given
      expression: oldObject.spec.?approvals.orValue([])
    - name: approves
      expression: variables.update && object.spec.?approvals.orValue([]) != variables.given
    - name: approval
      expression: object.spec.approvals[size(object.spec.approvals) - 1]
    - name: approvedStep
      expression: variables.steps.filter(s, s.name == variables.approval.step)
    - name: keepsAllButCancel
      expression: >-
        variables.update &&
        ['suspend', 'ttlSecondsAfterFinished'].all(f, dyn(object.spec)[?f] == dyn(oldObject.spec)[?f]) &&
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].all(f, dyn(object.metadata)[?f] == dyn(oldObject.metadata)[?f])
    - name: keepsAllButApprovals
      expression: variables.keepsAllButCancel && object.spec.?cancel.orValue(false) == oldObject.spec.?cancel.orValue(false)
    - name: rejects
      expression: >-
        variables.keepsAllButCancel && oldObject.?status.?reason.orValue('') == 'WaitingForApproval' &&
        variables.applications.check('approve').allowed()
    - name: apps
      expression: variables.steps.map(s, s.?applications.orValue([]).map(a, a.name).join(' ')).join(' ').split(' ').filter(a, a != '')
    # One expression can afford two questions to the authorizer, and one policy 28.
    - name: maySync0
      expression: "[0, 1].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync1
      expression: "[2, 3].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync2
      expression: "[4, 5].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync3
      expression: "[6, 7].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync4
      expression: "[8, 9].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync5
      expression: "[10, 11].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync6
      expression: "[12, 13].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync7
      expression: "[14, 15].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync8
      expression: "[16, 17].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySync9
      expression: "[18, 19].all(i, i >= size(variables.apps) || variables.applications.name(variables.apps[i]).check('sync').allowed())"
    - name: maySyncEach
      expression: >-
        size(variables.apps) > 0 && size(variables.apps) <= 20 &&
        variables.maySync0 && variables.maySync1 && variables.maySync2 && variables.maySync3 && variables.maySync4 &&
        variables.maySync5 && variables.maySync6 && variables.maySync7 && variables.maySync8 && variables.maySync9
  validations:
    - expression: "!variables.anonymous || variables.administers"
      reason: Forbidden
      message: >-
        a sequence needs spec.requestedBy, unless you have the verb administer; kubectl syncjob promote -f fills it in
    # A retry without steps can inherit any account and any Secret. With a requester, the controller checks those.
    - expression: >-
        !variables.create || !(has(object.spec.serviceAccountName) || (variables.anonymous && !has(object.spec.steps))) ||
        authorizer.group('').resource('serviceaccounts').namespace(request.namespace).name(object.spec.?serviceAccountName.orValue('')).check('use').allowed()
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' lacks the verb use on ' + (has(object.spec.serviceAccountName) ?
        'ServiceAccount ' + object.spec.serviceAccountName : 'every ServiceAccount, which a retry without spec.requestedBy needs')
    - expression: >-
        !variables.anonymous ||
        (has(object.spec.steps) && !object.spec.steps.exists(s, s.?verify.orValue([]).exists(c, c.?http.?headersFromSecret.hasValue()))) ||
        authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()
      reason: Forbidden
      message: without spec.requestedBy, a sequence that could use a Secret takes the right to read every Secret of the namespace
    - expression: "!variables.create || size(object.spec.?approvals.orValue([])) == 0"
      reason: Forbidden
      message: a sequence can be approved only after it has pinned its revisions
    - expression: >-
        !variables.approves || (size(object.spec.approvals) == size(variables.given) + 1 &&
          !variables.given.exists(a, a.step == variables.approval.step && a.approver.username == variables.approval.approver.username))
      reason: Forbidden
      message: add one approval at a time, at the end of spec.approvals; each person approves a step once
    - expression: "!variables.approves || variables.approval.digest == oldObject.?status.?digest.orValue('')"
      reason: Forbidden
      message: an approval must quote the sequence's status.digest, which stands for its pinned revisions
    # This keeps strangers from filling the list. The controller checks the step's other Applications.
    - expression: >-
        !variables.approves || (size(variables.approvedStep) == 1 &&
          variables.applications.name(variables.approvedStep[0].?applications[?0].?name.orValue('')).check('approve').allowed())
      reason: Forbidden
      messageExpression: request.userInfo.username + ' lacks the verb approve on the Applications of step ' + variables.approval.step
    - expression: >-
        variables.create || variables.controller || variables.keepsAllButApprovals ||
        oldObject.spec.?requestedBy.?username.orValue('') == request.userInfo.username ||
        variables.administers || variables.applications.check('sync').allowed() || variables.rejects || variables.maySyncEach
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' may not change or delete somebody else\'s sequence without the verb sync on each of its Applications' +
        (size(variables.apps) > 20 ? ' (for more than 20: on all of the namespace)' : '')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: syncjob-applicationsyncsequences
spec:
  policyName: syncjob-applicationsyncsequences
  validationActions: [Deny]
