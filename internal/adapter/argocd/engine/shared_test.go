package engine

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	openapiv2 "github.com/google/gnostic-models/openapiv2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/proto"
	"k8s.io/client-go/rest"
)

func TestNobodySharesAReadThatBeganBeforeTheyAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		var reads shared[string, int]
		begun, finish := 0, make(chan struct{})
		ask := func(ctx context.Context) <-chan any {
			result := make(chan any, 1)
			go func() {
				value, err := reads.get(ctx, "key", func(ctx context.Context) (int, error) {
					begun++
					<-finish
					return begun, ctx.Err()
				})
				if err != nil {
					result <- err
					return
				}
				result <- value
			}()
			synctest.Wait()
			return result
		}
		halted, halt := context.WithCancel(t.Context())
		first, second, third := ask(t.Context()), ask(t.Context()), ask(halted)
		g.Expect(reads.get(t.Context(), "other", func(context.Context) (int, error) { return 7, nil })).To(Equal(7))

		// The second read is the third caller's, and must outlive it.
		halt()
		g.Expect(<-third).To(Equal(context.Canceled))
		close(finish)
		g.Expect([]any{<-first, <-second}).To(Equal([]any{1, 2}))
		synctest.Wait()
		g.Expect(begun).To(Equal(2))
		g.Expect(reads.next).To(BeEmpty())
		g.Expect(<-ask(t.Context())).To(Equal(3))
	})
}

func TestAFailedReadIsNotRemembered(t *testing.T) {
	g := NewWithT(t)
	var reads shared[string, int]
	_, err := reads.get(t.Context(), "key", func(context.Context) (int, error) { return 0, errors.New("down") })
	g.Expect(err).To(MatchError("down"))
	g.Expect(reads.get(t.Context(), "key", func(context.Context) (int, error) { return 1, nil })).To(Equal(1))
}

func TestASchemaIsParsedAgainOnlyWhenItHasChanged(t *testing.T) {
	g := NewWithT(t)
	document, err := proto.Marshal(&openapiv2.Document{Swagger: "2.0"})
	g.Expect(err).NotTo(HaveOccurred())
	read := func(etag string, known parsedSchema) (parsedSchema, error) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/prefix/openapi/v2" || etag == "down" {
				http.NotFound(w, r)
				return
			}
			w.Header().Set("Etag", etag)
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(string(document)))
		}))
		defer server.Close()
		return readSchema(t.Context(), &rest.Config{Host: server.URL + "/prefix"}, known)
	}
	known, err := read(`"a"`, parsedSchema{})
	g.Expect(err).NotTo(HaveOccurred())
	for etag, kept := range map[string]bool{`"a"`: true, `"b"`: false, "": false} {
		current, err := read(etag, known)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(current.etag).To(Equal(etag))
		same := current.resources == known.resources
		g.Expect(same).To(Equal(kept), etag)
	}
	_, err = read("down", known)
	g.Expect(err).To(MatchError(ContainSubstring("404")))
}
