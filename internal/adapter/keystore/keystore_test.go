package keystore

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
)

func secret(key string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: SecretName}, Data: map[string][]byte{field: []byte(key)}}
}

func digest(t *testing.T, cluster *fake.Clientset) string {
	key, err := Load(t.Context(), cluster.CoreV1().Secrets("ns"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return key.Digest("a")
}

func TestEachInstallationMakesItsKeyOnce(t *testing.T) {
	one, other := fake.NewSimpleClientset(secret("")), fake.NewSimpleClientset(secret(""))
	NewWithT(t).Expect(digest(t, one)).To(And(Equal(digest(t, one)), Not(Equal(digest(t, other)))))
}

func TestTheReplicaThatWritesSecondTakesTheFirstsKey(t *testing.T) {
	const first = "the first replica's key"
	cluster := fake.NewSimpleClientset(secret(""))
	cluster.PrependReactor("update", "secrets", func(action clienttesting.Action) (bool, runtime.Object, error) {
		err := cluster.Tracker().Update(action.GetResource(), secret(first), "ns")
		return true, nil, apierrors.NewConflict(action.GetResource().GroupResource(), SecretName, err)
	})
	NewWithT(t).Expect(digest(t, cluster)).To(Equal(argocd.NewKey([]byte(first)).Digest("a")))
}

func TestThereIsNoKeyWithoutAGoodSecret(t *testing.T) {
	for want, cluster := range map[string]*fake.Clientset{"not found": fake.NewSimpleClientset(), "at least 16": fake.NewSimpleClientset(secret("short"))} {
		NewWithT(t).Expect(Load(t.Context(), cluster.CoreV1().Secrets("ns"))).Error().To(MatchError(ContainSubstring(want)))
	}
}
