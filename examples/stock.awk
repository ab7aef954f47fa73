# Reads {"stock":[a,b],"seed":n}, and prints each shop's mean sales over 200 days.
# Half of the customers who find a shop empty go to the other.
BEGIN { FS = "[][,:}]+" }
function min(a, b) { return a < b ? a : b }
# Some awks ignore the seed of srand, so this is Park and Miller's generator.
function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
{
  state = $5 + 1
  for (day = 0; day < 200; day++) {
    one = 100 * uniform()
    two = 100 * uniform()
    sold_one += min($2, one + (two - min(two, $3)) / 2)
    sold_two += min($3, two + (one - min(one, $2)) / 2)
  }
  printf "%.17g %.17g\n", sold_one / 200, sold_two / 200
}
