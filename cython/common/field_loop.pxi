# One field operation in a loop, for timing: see sage/backends/field_loop.py.


cdef class FieldLoop:
    cdef Field K
    cdef Scalar quarter

    def __cinit__(self, p, *, bint batch=False):
        self.K, self.quarter = Field(p, batch=batch), Scalar((p + 1) // 4)

    def run(self, operation, x, size_t times):
        cdef const field *F = self.K.F
        cdef Elements r = self.K.new(1), operand = self.K.new(1)
        cdef int code = ("add", "subtract", "multiply", "square", "root").index(operation)
        self.K.load(r.data, x)
        self.K.load(operand.data, x)
        with nogil:
            for _ in range(times):
                if code == 0:
                    add(F, r.data, r.data, operand.data)
                elif code == 1:
                    sub(F, r.data, r.data, operand.data)
                elif code == 2:
                    mul(F, r.data, r.data, operand.data)
                elif code == 3:
                    sqr(F, r.data, r.data)
                else:
                    power(F, r.data, r.data, self.quarter.value)
        return self.K.store(r.data)

    def repeat_products(self, size_t count):
        """Do that many products that do not wait for one another: the floor of `make bench`."""
        cdef Elements values = self.K.new(4)
        cdef size_t i
        for i in range(count):
            mul(self.K.F, values.at(i % 4), values.at(i % 4), self.K.one.data)
