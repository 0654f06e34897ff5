package runclient

// Host returns the address of the API server, to tell people which cluster they are looking at.
func (c *Client) Host() string { return c.rest.Get().URL().Host }
