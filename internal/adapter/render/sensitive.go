package render

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/argoproj/argo-cd/v2/common"
)

// SensitiveAnnotations returns the keys of the annotations whose values Argo CD is told to hide. Argo CD's own function
// returns none if it cannot read them.
func (s *Server) SensitiveAnnotations(ctx context.Context) ([]string, error) {
	if _, err := s.installation.connect(ctx); err != nil {
		return nil, err
	}
	settings, err := s.installation.Settings.GetConfigMapByName(common.ArgoCDConfigMapName)
	if err != nil {
		return nil, fmt.Errorf("the annotations to hide could not be read: %w", err)
	}
	return strings.FieldsFunc(settings.Data["resource.sensitive.mask.annotations"], func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), nil
}
