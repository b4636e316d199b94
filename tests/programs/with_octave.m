% Products in Octave, checked without BLAS.
a = rand(300); b = rand(300); ones_sum = @(m) sum(m, 2);
assert(ones_sum(a * b), ones_sum(a .* ones_sum(b)'), 1e-8);
assert(ones_sum(a * a'), ones_sum(a .* sum(a, 1)), 1e-8);
