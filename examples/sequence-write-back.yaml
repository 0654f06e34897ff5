# Commits a new image for dev and syncs that commit, then copies it to staging and, once approved, to prod.
# The Applications use Kustomize or Helm, and have auto-sync off.
apiVersion: syncjob.argoproj.io/v1alpha1
kind: ApplicationSyncSequence
metadata:
  generateName: release-
spec:
  onFailure: Rollback # also reverts the commits
  steps:
    - name: dev
      applications: [shop-dev]
      writeBack:
        images: [{name: shop, tag: "1.4.2"}]
    - name: staging
      applications: [shop-staging]
      writeBack:
        images: [{name: shop, from: shop-dev}]
      soak: 5s
    - name: prod
      applications: [shop-prod-eu, shop-prod-us]
      approval: {required: 1}
      writeBack:
        images: [{name: shop, from: shop-staging}]
        commit: {message: "Release to ${{ app }}"}
