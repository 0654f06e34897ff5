package queue

import (
	"cmp"
	"strings"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

const inCluster = "in-cluster"

// clusterOf identifies a destination's cluster by its server, or by its name if the server cannot be told.
func clusterOf(destination argocd.Destination, namedServer string) string {
	server := cmp.Or(destination.Server, namedServer)
	if server == "" {
		return destination.Name
	}
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	server = strings.TrimSuffix(strings.TrimRight(strings.ToLower(server), "/"), ":443")
	if server == "https://kubernetes.default.svc" {
		return inCluster
	}
	return server
}

// mayBeOneCluster reports whether one limit is for a server, and the other for a name that could be that server's.
func mayBeOneCluster(a, b string) bool {
	isServer := func(limit string) bool { return strings.Contains(limit, "://") || limit == clusterPrefix+inCluster }
	return strings.HasPrefix(a, clusterPrefix) && strings.HasPrefix(b, clusterPrefix) && isServer(a) != isServer(b)
}

// busiestAlias returns the most used of the limits that may be for the same cluster as this one, or is empty. To count
// its runs too keeps the limit whichever name belongs to whichever server.
func busiestAlias(limit string, used map[string]int) (busiest string) {
	for other, runs := range used {
		if mayBeOneCluster(limit, other) && (runs > used[busiest] || (runs == used[busiest] && other < busiest)) {
			busiest = other
		}
	}
	return busiest
}
