# Lost carries, planted one at a time in other people's field arithmetic; see
# docs/field-arithmetic.md. It needs x86-64 with ADX, binutils and cargo.
MUTANTS := build/mutants
MUTATED := highctidh-assembly.so highctidh-fiat.so sqisign-verify.so

.PHONY: mutants
mutants: $(addprefix $(MUTANTS)/,$(MUTATED)) setup
	$(BIN)/python scripts/mutants/score.py csidh-512=$(word 1,$^) csidh-512=$(word 2,$^) \
	  sqisign-1=$(word 3,$^)

$(MUTANTS)/highctidh-assembly.so: $(HIGHCTIDH_SOURCE)/csidh.c
	mkdir -p $(@D)
	cd $(<D) && $(CC) -shared -fPIC -Wl,-Bsymbolic,-z,noexecstack -DHIGHCTIDH_PORTABLE=0 \
	  -o $(abspath $@) fp512_x86_64.S uintbig512_x86_64.S

$(MUTANTS)/highctidh-fiat.so: $(HIGHCTIDH_SOURCE)/csidh.c
	mkdir -p $(@D)
	$(CC) -O2 -fwrapv -shared -fPIC -Wl,-Bsymbolic -DHIGHCTIDH_PORTABLE=1 -o $@ $(<D)/fiat_p512.c

$(MUTANTS)/sqisign-verify.so: scripts/mutants/sqisign/Cargo.toml scripts/mutants/sqisign/src/lib.rs
	cargo build --quiet --release --manifest-path $< --target-dir $(MUTANTS)/cargo
	cp $(MUTANTS)/cargo/release/libsqisign_field.so $@
