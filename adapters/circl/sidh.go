package main

import (
	"bytes"

	"github.com/cloudflare/circl/dh/sidh"
)

var fields = map[string]uint8{
	"sidh-p434": sidh.Fp434, "sidh-p503": sidh.Fp503, "sidh-p751": sidh.Fp751,
	"sike-p434": sidh.Fp434, "sike-p503": sidh.Fp503, "sike-p751": sidh.Fp751,
}

func answerSIDH(r request) (object, error) {
	if r.Op == "hello" {
		return object{
			"name":      "CIRCL",
			"sets":      []string{"sidh-p434", "sidh-p503", "sidh-p751"},
			"ops":       []string{"public_key", "shared_secret"},
			"encoding":  "circl",
			"validates": false, // the package has no validation of public keys
		}, nil
	}
	own, other := sidh.KeyVariantSidhA, sidh.KeyVariant(sidh.KeyVariantSidhB)
	if r.Input.Side == "b" {
		own, other = other, own
	}
	secret := sidh.NewPrivateKey(fields[r.Set], own)
	if err := secret.Import(r.Input.Secret); err != nil {
		return nil, err
	}
	switch r.Op {
	case "public_key":
		public := sidh.NewPublicKey(fields[r.Set], own)
		secret.GeneratePublicKey(public)
		return object{"public": export(public)}, nil
	case "shared_secret":
		public := sidh.NewPublicKey(fields[r.Set], other)
		if err := public.Import(r.Input.Public); err != nil {
			return nil, err
		}
		shared := make(hexBytes, secret.SharedSecretSize())
		secret.DeriveSecret(shared, public)
		return object{"shared": shared}, nil
	}
	return nil, errUnsupported
}

// keygen is left out: CIRCL draws and masks a secret key by a rule of its own.
func answerSIKE(r request) (object, error) {
	if r.Op == "hello" {
		return object{
			"name":      "CIRCL",
			"sets":      []string{"sike-p434", "sike-p503", "sike-p751"},
			"ops":       []string{"encapsulate", "decapsulate"},
			"validates": false,
		}, nil
	}
	var kem sidh.KEM
	kem.Allocate(fields[r.Set], bytes.NewReader(r.Input.M))
	public := sidh.NewPublicKey(fields[r.Set], sidh.KeyVariantSike)
	ss := make(hexBytes, kem.SharedSecretSize())
	switch r.Op {
	case "encapsulate":
		ct := make(hexBytes, kem.CiphertextSize())
		if public.Import(r.Input.Pk) != nil || len(r.Input.M) != len(ss) {
			return nil, errLength
		}
		return object{"ct": ct, "ss": ss}, kem.Encapsulate(ct, ss, public)
	case "decapsulate":
		secret := sidh.NewPrivateKey(fields[r.Set], sidh.KeyVariantSike)
		sk, split := r.Input.Sk, min(secret.Size(), len(r.Input.Sk))
		if secret.Import(sk[:split]) != nil || public.Import(sk[split:]) != nil ||
			len(r.Input.Ct) != kem.CiphertextSize() {
			return nil, errLength
		}
		return object{"ss": ss}, kem.Decapsulate(ss, secret, public, r.Input.Ct)
	}
	return nil, errUnsupported
}

func export(public *sidh.PublicKey) hexBytes {
	data := make(hexBytes, public.Size())
	public.Export(data)
	return data
}
