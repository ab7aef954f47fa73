# Reads {"stock":[a,b],"seed":n}, and prints each shop's mean sales over 200 days.
# Half of the customers who find a shop empty go to the other.
BEGIN { FS = "[][,:}]+" }
function min(a, b) { return a < b ? a : b }
{
  srand($5 + 0)
  for (day = 0; day < 200; day++) {
    one = 100 * rand()
    two = 100 * rand()
    sold_one += min($2, one + (two - min(two, $3)) / 2)
    sold_two += min($3, two + (one - min(one, $2)) / 2)
  }
  printf "%.17g %.17g\n", sold_one / 200, sold_two / 200
}
