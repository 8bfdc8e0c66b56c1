// The rule as a logic circuit, which decides a whole texel at once: a cell in each bit.
//
// BIRTH and SURVIVAL are defined when the shader is compiled, with the bits that step.frag
// describes, so the compiler keeps only the gates that this rule needs. Gates are written with
// three inputs where they can be, because a GPU does any such gate in one instruction. Spelling
// matters: NVIDIA's compiler keeps Conway's gates whole as they stand, but not if the second `add`
// calls the first.

// For each cell a number from 0 to 3, or from 0 to 7. Each member holds one binary digit of them all.
struct Sum3 { uvec4 ones, twos; };
struct Sum7 { uvec4 ones, twos, fours; };

uvec4 pick(uvec4 condition, uvec4 yes, uvec4 no) { return no ^ (condition & (yes ^ no)); }

// A full adder. The carry is the majority: a, unless both of the others differ from it.
Sum3 add(uvec4 a, uvec4 b, uvec4 c) { return Sum3(b ^ c ^ a, a ^ ((a ^ b) & (a ^ c))); }

Sum7 add(Sum3 a, Sum3 b) {
    uvec4 carry = a.ones & b.ones;
    return Sum7(a.ones ^ b.ones, carry ^ a.twos ^ b.twos, a.twos ^ ((carry ^ a.twos) & (a.twos ^ b.twos)));
}

// Both versions of `rule` take the live cells in a 3x3 square, its centre included, as the sum of
// two of its rows and the sum of the third.
#if BIRTH == 8 && SURVIVAL == 12

// Conway's rule in four gates: the square must hold three cells, or four with a live centre.
uvec4 rule(uvec4 alive, Sum7 two_rows, Sum3 third_row) {
    uvec4 fours = two_rows.fours;
    // Either the ones make up the total with one more two, or they are absent and two twos must.
    // They do if there is one of them, or if there are two and the centre is alive.
    uvec4 needs_one_two = (two_rows.ones & ~(third_row.ones & alive)) ^ third_row.ones;
    // Is just one of the three higher digits set?
    uvec4 lone_digit = (two_rows.twos & ~(fours & third_row.twos)) ^ fours ^ third_row.twos;
    // Where one two is needed: is there just one? Elsewhere: are there other than two? No twos at
    // all passes for two, which is harmless, since a live centre makes the total at least one.
    uvec4 verdict = ((fours & needs_one_two) | lone_digit) ^ fours;
    // The verdict where one two is needed. Elsewhere a live centre survives if the verdict is no.
    return ((verdict | alive) & ~needs_one_two) ^ verdict;
}

#else

// The next state of cells whose square holds `total`. A live centre is one of that total.
uvec4 fate(uvec4 alive, int total) {
    bool survives = (((SURVIVAL << 1) >> total) & 1) == 1;
    bool is_born = ((BIRTH >> total) & 1) == 1;
    return pick(alive, uvec4(survives ? ~0u : 0u), uvec4(is_born ? ~0u : 0u));
}

// The same for totals of `least` + 2 twos + ones. With the constants folded, it is one gate.
uvec4 fate(uvec4 alive, int least, uvec4 twos, uvec4 ones) {
    return pick(twos, pick(ones, fate(alive, least + 3), fate(alive, least + 2)),
                      pick(ones, fate(alive, least + 1), fate(alive, least)));
}

// Any rule: finish the addition, and let the digits of the total pick the fate.
uvec4 rule(uvec4 alive, Sum7 two_rows, Sum3 third_row) {
    Sum7 low = add(Sum3(two_rows.ones, two_rows.twos), third_row);
    uvec4 from_0 = fate(alive, 0, low.twos, low.ones);
    uvec4 from_4 = fate(alive, 4, low.twos, low.ones);
    uvec4 from_8 = fate(alive, 8, uvec4(0u), low.ones);
    return pick(two_rows.fours ^ low.fours, from_4, pick(two_rows.fours, from_8, from_0));
}

#endif
