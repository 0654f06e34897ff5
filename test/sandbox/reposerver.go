package sandbox

// RepoServer returns the address of the repo server, as host:port.
func (a *ArgoCD) RepoServer() string { return a.repoServer }
