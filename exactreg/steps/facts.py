"""The catalogue of theorems that derivations cite."""

from exactreg.steps.derivation import Fact

# Matrices

ROW_OPERATIONS = Fact(
    "Row operations",
    "Row operations change neither the solutions of a system, nor the row space, nor the linear "
    "relations among the columns.",
)
DETERMINANT = Fact(
    "Determinants",
    "Adding a multiple of one row to another keeps a determinant, and swapping two rows changes "
    "its sign. The determinant of a triangular matrix is the product of its diagonal.",
)
SUBMATRIX_RECIPE = Fact(
    "Generalized inverses",
    "If $A$ has rank $r$, then inverting an invertible submatrix of order $r$, and padding with "
    "zeros, gives a $G$ with $A G A = A$.",
)
PENROSE = Fact(
    "Penrose conditions",
    "Exactly one $G$ has $A G A = A$ and $G A G = G$ with $A G$ and $G A$ symmetric.",
)
PROJECTION = Fact(
    "Projection",
    "The orthogonal projection of $y$ onto a subspace is the one vector $p$ in it for which "
    "$y - p$ is orthogonal to all of it. It is the point of the subspace nearest to $y$.",
)
PROJECTION_MATRIX = Fact(
    "Projection matrix",
    "For any generalized inverse $G$ of $A'A$, the matrix $A G A'$ projects orthogonally onto "
    "the column space of $A$.",
)
ORTHOGONAL_SUM = Fact(
    "Orthogonal sums",
    "The projection onto a sum of orthogonal subspaces is the sum of the projections.",
)
IDEMPOTENT = Fact(
    "Idempotent matrices",
    "The rank of an idempotent matrix equals its trace. If it is also symmetric, it is an "
    "orthogonal projection.",
)
INERTIA = Fact(
    "Inertia",
    "However a quadratic form is written as a combination of independent squares, the numbers of "
    "positive and of negative coefficients are the same.",
)

# Probability

FINITE_MEASURE = Fact(
    "Finite probability",
    "Weights on finitely many outcomes that are not negative and sum to 1 define a probability "
    "measure. It is countably additive because each outcome lies in at most one of a sequence of "
    "disjoint events. The same holds for the law of any function of the outcomes.",
)
LINEARITY = Fact("Linearity", "Expectation is linear: $E(a U + b V) = a E(U) + b E(V)$.")
BILINEARITY = Fact(
    "Bilinearity",
    "Covariance is linear in each argument and ignores constants, so "
    "$Var(a U + b V) = a^2 Var(U) + b^2 Var(V) + 2 a b Cov(U, V)$, and $Cov(A Y) = A Cov(Y) A'$.",
)
INDEPENDENT_PRODUCT = Fact(
    "Independence",
    "Functions of independent variables are independent. The expectation of their product is the "
    "product of their expectations, so their covariance is 0.",
)
BINOMIAL = Fact(
    "Binomial moments",
    "A binomial variable is a sum of $n$ independent trials, each with mean $p$ and variance "
    "$p*(1 - p)$.",
)
CONVOLUTION = Fact(
    "Convolution",
    "For independent $U$ and $V$, $P(U + V = s)$ is the sum over $u$ of $P(U = u) P(V = s - u)$.",
)
QUADRATIC_MEAN = Fact(
    "Mean of a quadratic form",
    "If $u$ has mean $mu$ and covariance $V$, then $E(u'A u) = trace(A V) + mu'A mu$.",
)

# Normal theory

NORMAL_LINEAR = Fact(
    "Linear forms in normals",
    "Linear functions of a normal vector are jointly normal, and independent exactly when they "
    "are uncorrelated.",
)
CHI_SQUARE = Fact(
    "Chi-square forms",
    "If $u ~ N(mu, sigma^2 I)$ and $A$ is symmetric, then $u'A u/sigma^2$ is chi-square exactly "
    "when $A$ is idempotent. It then has $rank(A)$ degrees of freedom and noncentrality "
    "$mu'A mu/sigma^2$. For another covariance $V$, $A V$ takes the place of $A$.",
)
CRAIG = Fact(
    "Independent forms",
    "If $u$ is normal with covariance $V$ and $A V B = 0$, then $u'A u$ and $A u$ are independent "
    "of $u'B u$ and $B u$. For an invertible $V$, the converse holds too.",
)
F_RATIO = Fact(
    "F ratio",
    "The ratio of two independent chi-squares, each divided by its degrees of freedom and the "
    "second central, has an F distribution with the noncentrality of the first.",
)
T_RATIO = Fact(
    "t ratio",
    "A normal variable of variance 1, over the root of an independent central chi-square divided "
    "by its degrees of freedom, has a t distribution. Its square is F.",
)

# Linear models

NORMAL_EQUATIONS = Fact(
    "Normal equations",
    "The vectors $b$ that minimize the sum of squared residuals are exactly the solutions of "
    "$X'X b = X'y$. There is always one, and all give the same fitted vector $X b$: the "
    "projection of $y$ onto the column space of $X$.",
)
ESTIMABILITY = Fact(
    "Estimability",
    "Some linear estimator is unbiased for $c'beta$ exactly when $c$ lies in the row space of "
    "$X$. Then $c'b$ is the same for every least-squares solution $b$.",
)
GAUSS_MARKOV = Fact(
    "Gauss–Markov",
    "If the errors have mean 0 and covariance $sigma^2 I$, then least squares has the least "
    "variance among linear unbiased estimators of each estimable function.",
)
BLUE = Fact(
    "Best linear unbiased estimators",
    "If the errors have mean 0, an unbiased $a'Y$ has the least variance exactly when "
    "$Cov(epsilon) a$ lies in the column "
    "space of $X$. Any other mean counts as one more column.",
)
AITKEN = Fact(
    "Generalized least squares",
    "If the errors have covariance $sigma^2 V$, then least squares in the metric $W = V^-1$ has "
    "all the properties that ordinary least squares has under $sigma^2 I$.",
)
RESTRICTED_FIT = Fact(
    "Restricted fits",
    "Under restrictions $beta = b_0 + B gamma$, the fit is that of $y - X b_0$ on the columns of "
    "$X B$, and the hat matrix projects onto those.",
)
UNBIASED_VARIANCE = Fact(
    "Residual variance",
    "Under the model, the residual sum of squares has mean $(n - r) sigma^2$, where $r$ is the "
    "dimension of the space of fitted values: the rank of $X$, if nothing restricts it.",
)
ESTIMATOR_VARIANCE = Fact(
    "Variance of an estimate",
    "For any generalized inverse $G$ of $X'X$, the estimate of an estimable $c'beta$ has variance "
    "$sigma^2 c'G c$. With normal errors it is normal, and independent of $s^2$.",
)
DELETION = Fact(
    "Deleting an observation",
    "A fit without observation $i$ misses it by $e_i/(1 - h_ii)$, and has a residual sum of "
    "squares smaller by $e_i^2/(1 - h_ii)$.",
)
