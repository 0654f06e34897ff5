package main

import (
	"context"
	"fmt"
	"net"

	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"google.golang.org/grpc"
)

// repoServer is the stand-in's repo server. Each revision gives each Deployment another image.
type repoServer struct {
	apiclient.UnimplementedRepoServerServiceServer
	resources int
}

// serveManifests returns the address of a new repoServer.
func serveManifests(ctx context.Context, resources int) (address string, stop func(), _ error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := grpc.NewServer()
	apiclient.RegisterRepoServerServiceServer(server, &repoServer{resources: resources})
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().String(), server.Stop, nil
}

func (r *repoServer) GenerateManifest(_ context.Context, request *apiclient.ManifestRequest) (*apiclient.ManifestResponse, error) {
	response := &apiclient.ManifestResponse{Revision: request.Revision, SourceType: "Directory"}
	for i := range r.resources {
		response.Manifests = append(response.Manifests, fmt.Sprintf(`{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"%s-part-%02d"},`+
			`"spec":{"template":{"spec":{"containers":[{"name":"main","image":"registry.example/fleet/part-%d:%s"}]}}}}`, request.AppName, i, i%3, request.Revision))
	}
	return response, nil
}
