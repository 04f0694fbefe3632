/* `make bench` builds a second copy of the extension that counts products in F_p, with one lane and
 * with eight, to find each figure's floor. The ordinary build counts nothing. */
#ifndef ISOKAT_PRODUCT_COUNT_H
#define ISOKAT_PRODUCT_COUNT_H

#ifdef ISOKAT_COUNT_PRODUCTS
#include <stddef.h>
__attribute__((weak)) size_t isokat_products[2];
#define COUNT_PRODUCTS(lanes, count) (isokat_products[(lanes) > 1] += (count))
#else
#define COUNT_PRODUCTS(lanes, count) ((void)0)
#endif

#endif
