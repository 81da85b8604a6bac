# Every form of every operation on ints, with a line for each form and pair of operands.
.class public LIntArithmetic;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 5
    const v0, 1000003
    const v1, -37
    invoke-static {v0, v1}, LIntArithmetic;->all(II)V
    const v0, -1000003
    const v1, 5
    invoke-static {v0, v1}, LIntArithmetic;->all(II)V
    const v0, -0x80000000
    const v1, -1
    invoke-static {v0, v1}, LIntArithmetic;->all(II)V
    const v0, 0x7fffffff
    const v1, 33
    invoke-static {v0, v1}, LIntArithmetic;->all(II)V
    const v0, 7
    const v1, 0
    invoke-static {v0, v1}, LIntArithmetic;->all(II)V
    return-void
.end method

.method static all(II)V
    .registers 4
    invoke-static {p0, p1}, LIntArithmetic;->threeRegisters(II)V
    invoke-static {p0, p1}, LIntArithmetic;->twoRegisters(II)V
    invoke-static {p0, p1}, LIntArithmetic;->conversions(II)V
    invoke-static {p0, p1}, LIntArithmetic;->literals(II)V
    return-void
.end method

.method static threeRegisters(II)V
    .registers 7
    :start
    add-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    sub-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    mul-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    and-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    or-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    xor-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    shl-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    shr-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    ushr-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    div-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    rem-int v0, p0, p1
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
    :end
    .catch Ljava/lang/ArithmeticException; {:start .. :end} :caught
    :caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static twoRegisters(II)V
    .registers 7
    :start
    move v0, p0
    add-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    sub-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    mul-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    and-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    or-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    xor-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    shl-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    shr-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    ushr-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    div-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    move v0, p0
    rem-int/2addr v0, p1
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
    :end
    .catch Ljava/lang/ArithmeticException; {:start .. :end} :caught
    :caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static conversions(II)V
    .registers 7
    neg-int v0, p0
    invoke-static {v0}, LOut;->put(I)V
    not-int v0, p0
    invoke-static {v0}, LOut;->put(I)V
    int-to-long v0, p0
    invoke-static {v0, v1}, LOut;->put(J)V
    int-to-float v0, p0
    invoke-static {v0}, LOut;->put(F)V
    int-to-double v0, p0
    invoke-static {v0, v1}, LOut;->put(D)V
    int-to-byte v0, p0
    invoke-static {v0}, LOut;->put(I)V
    int-to-char v0, p0
    invoke-static {v0}, LOut;->put(I)V
    int-to-short v0, p0
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static literals(II)V
    .registers 4
    :start
    add-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    rsub-int v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    mul-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    div-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    rem-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    and-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    or-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V
    xor-int/lit16 v0, p0, -0x1234
    invoke-static {v0}, LOut;->put(I)V

    add-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    rsub-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    mul-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    div-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    rem-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    and-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    or-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    xor-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    shl-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    shr-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V
    ushr-int/lit8 v0, p0, -0x1b
    invoke-static {v0}, LOut;->put(I)V

    div-int/lit8 v0, p0, -1
    invoke-static {v0}, LOut;->put(I)V
    rem-int/lit16 v0, p0, -1
    invoke-static {v0}, LOut;->put(I)V
    div-int/lit16 v0, p0, 0
    invoke-static {}, LOut;->endLine()V
    return-void
    :end
    .catch Ljava/lang/ArithmeticException; {:start .. :end} :caught
    :caught
    move-exception v0
    invoke-static {v0}, LOut;->putClass(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
