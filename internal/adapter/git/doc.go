// Package git drives the git program for a controller that commits small changes.
//
// It uses bare repositories and plumbing only. With no work tree, no hook, filter, attribute or
// symlink of a repository can act. Git sees none of the machine's configuration.
package git
