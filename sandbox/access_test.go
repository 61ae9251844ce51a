package sandbox

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"unwind/internal/natstest"
)

// selfSigned writes a certificate that serves as the authority's, the server's and the client's.
func selfSigned(t *testing.T) (certificate, key string) {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	secret, _ := x509.MarshalPKCS8PrivateKey(private)
	certificate, key = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	if err := errors.Join(err,
		os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600),
		os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return certificate, key
}

func TestCredentialsAndTLSWorkAndNeverReachAWorker(t *testing.T) {
	certificate, key := selfSigned(t)
	server := natstest.Start(t, `authorization { user: unwind, password: hunter2 }`,
		fmt.Sprintf(`tls { cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true }`, certificate, key))
	queue := NATS{URL: "tls://unwind:hunter2@" + server.Address, CA: certificate, Cert: certificate, Key: key}
	t.Setenv("UNWIND_QUEUE", queue.URL)
	startRunner(t, queue, "one", TargetVM)
	pool := remotePool(t, queue, "1", Config{}, 1)

	if got, _ := mustMisbehave(t, pool, "environment"); got.Text == "" || strings.Contains(got.Text, "hunter2") {
		t.Errorf("the environment holds: %s", got.Text)
	}
	for _, path := range []string{key, fmt.Sprintf("/proc/%d/cmdline", os.Getpid()), fmt.Sprintf("/proc/%d/environ", os.Getpid())} {
		if got, _ := mustMisbehave(t, pool, "read "+path); !strings.Contains(got.Text, "permission denied") {
			t.Errorf("reading %s: %s", path, got.Text)
		}
	}

	queue.URL = "tls://unwind:wrong@" + server.Address
	if _, err := misbehave.Call(t.Context(), remotePool(t, queue, "1", Config{}, 0), Program{}); !errors.Is(err, ErrNoRunner) {
		t.Errorf("with a wrong password: %v", err)
	}
	if _, err := NewRemotePool(Config{}, NATS{URL: "nats://unwind:hunter2%zz@host:port"}, "1", quiet); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a bad URL gives %v", err)
	}
}
