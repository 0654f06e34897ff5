# Wave 0 declares the Applications. They have auto-sync off, and the runs of the later waves sync them.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: database, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/shop.git", path: database, targetRevision: main}
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: backend, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/shop.git", path: backend, targetRevision: main}
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: frontend, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/shop.git", path: frontend, targetRevision: main}
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
