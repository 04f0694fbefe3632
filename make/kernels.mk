# The field kernels alone, against Python's integers, by other compilers and for Arm.
.PHONY: test-kernels test-clang test-aarch64 test-emulated

KERNEL_SOURCES := tests/native/kernel_driver.c $(addprefix cython/kernels/,portable.c mulx.c quadratic.c)
PYTHON ?= python3

build/kernels/mulx_generated.h: $(wildcard cython/kernels/generate_*.py)
	mkdir -p $(@D)
	(cd cython && for name in $(basename $(^F)); do $(PYTHON) -EBm kernels.$$name || exit; done) >$@.part
	mv $@.part $@

# $(call check_kernels,COMPILER,EMULATOR,KERNELS)
ALL_KERNELS := portable,mulx,mersenne
PLAIN_KERNELS := portable,mersenne
define check_kernels
$(1) -O2 -Icython/kernels -Ibuild/kernels $(KERNEL_SOURCES) -o build/kernels/$@
$(PYTHON) -I scripts/check_kernels.py $(3) $(2) build/kernels/$@
endef

test-kernels: build/kernels/mulx_generated.h
	$(call check_kernels,$(CC),,$(ALL_KERNELS))

# Clang also builds the whole extension, which then verifies some vectors.
test-clang: build/kernels/mulx_generated.h setup
	$(call check_kernels,clang,,$(ALL_KERNELS))
	CC=clang LDSHARED="clang -shared" $(call variant,clang,-O2)
	PYTHONPATH=$(abspath build/clang/lib) $(BIN)/isokat verify \
	  $(addprefix vectors/,csidh-toy.json sike-p434-compressed.json)

# On Debian this needs gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
test-aarch64: build/kernels/mulx_generated.h
	$(call check_kernels,aarch64-linux-gnu-gcc -static $(wildcard cython/kernels/ifma*.c),qemu-aarch64,$(PLAIN_KERNELS))

# The lanes of the IFMA kernel on any processor, with its instructions in plain C. It is slow.
EMULATED_TESTS ?= tests/native tests/curves/test_theta_degenerate_inputs.py tests/protocols/sqisign \
  tests/protocols/csidh/test_constant_time_lanes.py tests/isogenies/test_pair_trees.py \
  tests/curves/test_sidh_strategies.py \
  -k "(ifma or lanes) and not 2203 and not one_key_at_full_size"
test-emulated: setup
	$(call variant,emulated,-O2 -DISOKAT_EMULATE_IFMA)
	PYTHONPATH=$(abspath build/emulated/lib) $(BIN)/python -m pytest $(EMULATED_TESTS)
