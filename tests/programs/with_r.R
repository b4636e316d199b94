# Products in R, checked without BLAS.
a <- matrix(runif(90000), 300)
b <- matrix(runif(90000), 300)
stopifnot(all.equal(rowSums(a %*% b), colSums(t(a) * rowSums(b))))
stopifnot(all.equal(rowSums(tcrossprod(a)), colSums(t(a) * colSums(a))))

# An illegal argument is still an error of R's.
dyn.load(La_library(), local = FALSE)
refusal <- try(.Fortran("dpotrf", charToRaw("U"), -1L, 0, 1L, 0L), silent = TRUE)
stopifnot(grepl("DPOTRF.*error code -2", refusal))
