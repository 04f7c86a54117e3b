# Times glmnet's lasso path at the loosest threshold that brings every step within 1e-6 of the optimum.
# Arguments: a folder with X, y, lambda and optimum as raw doubles, and the number of rows.
suppressMessages(library(glmnet))
arguments <- commandArgs(TRUE)
read <- function(name) {
  path <- file.path(arguments[1], name)
  readBin(path, "double", file.size(path) / 8)
}
X <- matrix(read("X"), nrow = as.integer(arguments[2]))
y <- read("y")
lambda <- read("lambda")
optimum <- read("optimum")
glmnet.control(fdev = 0, devmax = 1)

path <- function(thresh) {
  glmnet(X, y, "binomial", lambda = lambda, standardize = FALSE, thresh = thresh, maxit = 1e8)
}
for (thresh in 10^-(7:16)) {
  first <- system.time(fit <- path(thresh))[["elapsed"]]
  if (thresh == 1e-7) default <- first
  scores <- predict(fit, X)
  objective <- colSums(log1p(exp(scores * (1 - 2 * y)))) + nrow(X) * lambda * colSums(abs(fit$beta))
  gap <- objective / optimum - 1
  stopifnot(min(gap) > -1e-9)
  if (max(gap) <= 1e-6) break
}
cat(min(first, system.time(path(thresh))[["elapsed"]]), thresh, default)
