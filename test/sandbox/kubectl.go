package sandbox

// FindKubectl returns the path of the kubectl that a cluster would have, without starting one.
func FindKubectl() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	return tools{root}.kubernetes("kubectl")
}
