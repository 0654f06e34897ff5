package forge

const (
	// Gitea gives no more by default, and fifty requests with the longest bodies still fit in a response.
	pageSize = 50
	maxPages = 200
)

// search returns the first item that matches, or nil. list returns a page's items and whether another page follows.
func search[T any](list func(page int) ([]*T, bool, error), matches func(*T) bool) (*T, error) {
	for page := 1; page <= maxPages; page++ {
		items, more, err := list(page)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if item != nil && matches(item) {
				return item, nil
			}
		}
		if !more || len(items) == 0 {
			return nil, nil
		}
	}
	return nil, failure(ErrRejected, "the list has over %d pages", maxPages)
}
