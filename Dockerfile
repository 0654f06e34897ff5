FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETOS
ARG TARGETARCH
ARG VERSION
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags="-s -w -X syncjob.argoproj.io/syncjob/internal/version.stamped=$VERSION" \
    -o /out/syncjob-controller ./cmd/syncjob-controller

FROM debian:bookworm-slim
# Write-backs run git, ssh and ssh-keygen. ssh refuses to run as a user that has no passwd entry.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 65532 nonroot \
    && useradd --uid 65532 --gid 65532 --no-log-init --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin nonroot
COPY --from=build /out/syncjob-controller /usr/local/bin/syncjob-controller
USER 65532:65532
# tini reaps the helpers of a git that was killed.
ENTRYPOINT ["/usr/bin/tini", "--", "/usr/local/bin/syncjob-controller"]
