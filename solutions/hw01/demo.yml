# `nnkit demo` adds this written question to its own copy of hw01, so that there is something to
# mark. The real hw01 does not have it. Every answer here is made up.
question:
  name: q6_why_g
  points: 10
  rubric:
    - {points: 4, text: Says that a layer without g is a linear map}
    - {points: 4, text: Shows that two such layers multiply out to one}
    - {points: 2, text: Concludes that depth would add nothing}
    - {points: -1, text: Leaves the biases out}
prompt: |
  ## In your own words

  Suppose that no layer applied $g$. What could a network of two layers then do that one layer could not?
model: |
  Nothing. Without $g$, each layer is linear, and two of them multiply out:

  $$(x W_1 + b_1) W_2 + b_2 = x (W_1 W_2) + (b_1 W_2 + b_2)$$

  That is a single layer with $W = W_1 W_2$, so it is $g$ that makes depth worth having.
doubtful:
  sigmoid: |
    from scipy.special import expit

    def sigmoid(z):
        return expit(z)
# Those with `items`, counted from 1, are marked already.
answers:
  - students: 9
    items: [1, 2, 3]
    text: Nothing more. Each layer is linear, and $(xW_1 + b_1)W_2 + b_2 = x(W_1W_2) + (b_1W_2 + b_2)$ is just one layer.
  - students: 7
    items: [1, 3]
    comment: Right. Now multiply the two layers out, to show it.
    text: It would all be linear, so the second layer would not help.
  - students: 6
    items: [1, 2, 3, 4]
    text: Without $g$ it is linear, and $x W_1 W_2 = x W$, so nothing.
  - students: 3
    items: []
    comment: More weights do not always mean more functions. Try multiplying the layers out.
    text: It has twice as many weights, so it could learn twice as much.
  - students: 2
    text: |
      **Nothing.** Put the first layer into the second:

      $$\begin{aligned} a &= (x W_1 + b_1) W_2 + b_2 \\ &= x W_1 W_2 + b_1 W_2 + b_2 \end{aligned}$$

      This is linear in $x$, like one layer.
  - students: 1
    text: The outputs would not be between 0 and 1 any more, so `predict` would break.
  - students: 1
    text: |
      I tried it, and got the same numbers both ways:

      ```python
      (x @ W1) @ W2 == x @ (W1 @ W2)
      ```

      So two layers are really one.
  - students: 1
    text: A line of a line is still a line.
  - students: 1
    text: It could do XOR, because that needs two layers.
