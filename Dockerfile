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

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/syncjob-controller /usr/local/bin/syncjob-controller
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/syncjob-controller"]
