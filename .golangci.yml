version: "2"
run:
  timeout: 20m
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - ginkgolinter
    - gocritic
    - gocyclo
    - gosec
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        api:
          files: ["**/api/v1alpha1/*.go", "!$test"]
          list-mode: strict
          allow: ["$gostd", k8s.io/apimachinery]
        argocd:
          files: ["$all", "!**/internal/adapter/argocd/api/*.go", "!**/internal/adapter/argocd/engine/*.go"]
          deny:
            - pkg: github.com/argoproj
              desc: only the Argo CD adapters import Argo CD
        decisions:
          files: ["**/internal/decide/access/*.go", "**/internal/decide/health/*.go", "**/internal/model/lifecycle/*.go", "**/internal/decide/observed/*.go", "**/internal/decide/policy/*.go", "**/internal/decide/queue/*.go", "**/internal/decide/retention/*.go", "**/internal/decide/sequence/*.go", "**/internal/decide/syncplan/*.go", "**/internal/decide/syncrun/*.go"]
          deny:
            - pkg: sigs.k8s.io/controller-runtime
              desc: decisions have no client
            - pkg: k8s.io/client-go
              desc: decisions have no client
    exhaustive:
      default-signifies-exhaustive: true
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Tests and the sandbox run programs and read files by computed names, and import Gomega with a dot.
      - path: ^test/|_test\.go$
        linters: [gosec]
      - path: ^test/|_test\.go$
        text: dot.imports
      # A test reads better when it names its Application, even if all choose the same name.
      - path: _test\.go$
        text: always receives
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [syncjob.argoproj.io/syncjob]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
