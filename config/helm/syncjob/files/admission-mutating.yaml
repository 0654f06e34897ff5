# Generated from config/admission/mutating by `make generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: syncjob-requester
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(object.spec) && !has(object.spec.requestedBy) && !has(object.spec.observed)
      && !has(object.spec.promotion) && !('syncjob.argoproj.io/policy' in object.metadata.?labels.orValue({}))
    name: has-no-requester
  matchConstraints:
    resourceRules:
    - apiGroups:
      - syncjob.argoproj.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      resources:
      - applicationsyncs
      - applicationsyncsequences
      - applicationwritebacks
  mutations:
  - jsonPatch:
      expression: |
        [JSONPatch{op: 'add', path: '/spec/requestedBy', value: {'username': variables.user.username}}] +
        (has(variables.user.uid) && size(variables.user.uid) <= 256 ?
          [JSONPatch{op: 'add', path: '/spec/requestedBy/uid', value: variables.user.uid}] : []) +
        (has(variables.user.groups) && size(variables.user.groups) <= 512 ?
          [JSONPatch{op: 'add', path: '/spec/requestedBy/groups', value: variables.user.groups.filter(g, size(g) <= 256)}] : []) +
        (has(variables.user.extra) && size(variables.user.extra) <= 16 &&
          variables.user.extra.all(k, size(k) <= 256 && size(variables.user.extra[k]) <= 16 && variables.user.extra[k].all(v, size(v) <= 512)) ?
          [JSONPatch{op: 'add', path: '/spec/requestedBy/extra', value: variables.user.extra}] : [])
    patchType: JSONPatch
  reinvocationPolicy: Never
  variables:
  - expression: request.userInfo
    name: user
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: syncjob-requester
spec:
  policyName: syncjob-requester
