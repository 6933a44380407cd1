/** The first index under `length` that passes the test, or else `length`. Every later index must pass it too. */
export function firstWhere(length: number, test: (index: number) => boolean) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
