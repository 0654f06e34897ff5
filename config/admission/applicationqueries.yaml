# Who may ask the controller about an Application, as kubectl syncjob diff does.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: syncjob-applicationqueries
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [syncjob.argoproj.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [applicationqueries]
  variables:
    - name: create
      expression: request.operation == 'CREATE'
    - name: requester
      expression: "variables.create ? object.spec.requestedBy : oldObject.spec.requestedBy"
    - name: extra
      expression: request.userInfo.?extra.orValue({})
    - name: application
      expression: dyn(authorizer.group('argoproj.io').resource('applications').namespace(request.namespace).name(object.spec.application))
    # One expression can afford two questions to the authorizer.
    - name: readsOrSyncs
      expression: variables.application.check('get').allowed() || variables.application.check('sync').allowed()
    - name: promotesOrApproves
      expression: variables.application.check('promote').allowed() || variables.application.check('approve').allowed()
  validations:
    - expression: >-
        !variables.create || [variables.requester].all(c, c.username == request.userInfo.username &&
          (!has(c.uid) || c.uid == request.userInfo.?uid.orValue('')) &&
          c.?groups.orValue([]).all(g, g in request.userInfo.?groups.orValue([])) &&
          c.?extra.orValue({}).all(k, k in variables.extra && c.extra[k] == variables.extra[k]) &&
          variables.extra.all(k, !k.startsWith('scopes.') || k in c.?extra.orValue({})))
      reason: Forbidden
      messageExpression: >-
        'spec.requestedBy must be you, ' + request.userInfo.username + ', with your scopes and no uid, group or extra that you lack'
    - expression: "!variables.create || variables.readsOrSyncs || variables.promotesOrApproves"
      reason: Forbidden
      messageExpression: request.userInfo.username + ' lacks the verb get, sync, promote or approve on Application ' + object.spec.application
    # Nothing may make a query larger or keep it longer than it need be.
    - expression: >-
        !variables.create || (!has(object.answer) &&
          ['labels', 'annotations', 'finalizers', 'ownerReferences'].all(field, !dyn(object.metadata)[?field].hasValue()))
      reason: Forbidden
      message: a new query can have no answer, labels, annotations, finalizers or owners
    - expression: >-
        request.operation != 'UPDATE' || (object.spec == oldObject.spec &&
          authorizer.group('admission.syncjob.argoproj.io').resource('runs').namespace(request.namespace).check('control').allowed())
      reason: Forbidden
      message: only syncjob's controller may answer a query, and nobody may change its spec
    # Whoever may list queries tidies up: the controller, Kubernetes or an administrator.
    - expression: >-
        request.operation != 'DELETE' || variables.requester.username == request.userInfo.username ||
        authorizer.group('syncjob.argoproj.io').resource('applicationqueries').namespace(request.namespace).check('list').allowed()
      reason: Forbidden
      message: deleting somebody else's query takes the right to list queries
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: syncjob-applicationqueries
spec:
  policyName: syncjob-applicationqueries
  validationActions: [Deny]
---
# Everybody may ask, and the policy above lets only those through who have a right on the Application. So this binding
# is installed and removed together with it. Nobody may list queries, and their names cannot be guessed.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: syncjob-querier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: syncjob-querier
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
