# Arrays of every type, and the instructions that fill them. Data that does not fit stores nothing.
.class public LArrays;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 8
    const/4 v5, 2
    const/4 v6, 1
    new-array v4, v5, [I
    const v2, -0x12345678
    aput v2, v4, v6
    aget v0, v4, v6
    invoke-static {v0}, LOut;->put(I)V
    new-array v4, v5, [F
    const v2, 1.5f
    aput v2, v4, v6
    aget v0, v4, v6
    invoke-static {v0}, LOut;->put(F)V
    new-array v4, v5, [J
    const-wide v2, -0x123456789aL
    aput-wide v2, v4, v6
    aget-wide v0, v4, v6
    invoke-static {v0, v1}, LOut;->put(J)V
    new-array v4, v5, [D
    const-wide v2, -2.5
    aput-wide v2, v4, v6
    aget-wide v0, v4, v6
    invoke-static {v0, v1}, LOut;->put(D)V
    new-array v4, v5, [Z
    const v2, 1
    aput-boolean v2, v4, v6
    aget-boolean v0, v4, v6
    invoke-static {v0}, LOut;->put(I)V
    new-array v4, v5, [B
    const v2, -0x80
    aput-byte v2, v4, v6
    aget-byte v0, v4, v6
    invoke-static {v0}, LOut;->put(I)V
    new-array v4, v5, [C
    const v2, 0xffff
    aput-char v2, v4, v6
    aget-char v0, v4, v6
    invoke-static {v0}, LOut;->put(I)V
    new-array v4, v5, [S
    const v2, -0x8000
    aput-short v2, v4, v6
    aget-short v0, v4, v6
    invoke-static {v0}, LOut;->put(I)V
    new-array v4, v5, [Ljava/lang/String;
    const-string v2, "text"
    aput-object v2, v4, v6
    aget-object v0, v4, v6
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    array-length v0, v4
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V

    const/4 v0, 3
    const/4 v1, 4
    filled-new-array {v6, v5, v0, v1, v6}, [I
    move-result-object v4
    invoke-static {v4}, Ljava/util/Arrays;->toString([I)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    filled-new-array/range {v5 .. v6}, [I
    move-result-object v4
    invoke-static {v4}, Ljava/util/Arrays;->toString([I)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    filled-new-array {}, [I
    move-result-object v4
    invoke-static {v4}, Ljava/util/Arrays;->toString([I)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {v5}, Ljava/lang/String;->valueOf(I)Ljava/lang/String;
    move-result-object v1
    const/4 v3, 0
    filled-new-array/range {v1 .. v3}, [Ljava/lang/String;
    move-result-object v4
    invoke-static {v4}, Ljava/util/Arrays;->toString([Ljava/lang/Object;)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    filled-new-array {v2, v1}, [Ljava/lang/String;
    move-result-object v4
    invoke-static {v4}, Ljava/util/Arrays;->toString([Ljava/lang/Object;)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    const/4 v5, 4
    new-array v4, v5, [B
    fill-array-data v4, :bytes
    invoke-static {v4}, Ljava/util/Arrays;->toString([B)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    new-array v4, v5, [S
    fill-array-data v4, :shorts
    invoke-static {v4}, Ljava/util/Arrays;->toString([S)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    new-array v4, v5, [I
    fill-array-data v4, :ints
    invoke-static {v4}, Ljava/util/Arrays;->toString([I)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    new-array v4, v5, [J
    fill-array-data v4, :longs
    invoke-static {v4}, Ljava/util/Arrays;->toString([J)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    new-array v4, v6, [I
    :start
    fill-array-data v4, :ints
    :end
    .catch Ljava/lang/ArrayIndexOutOfBoundsException; {:start .. :end} :caught
    return-void
    :caught
    invoke-static {v4}, Ljava/util/Arrays;->toString([I)Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
    :bytes
    .array-data 1
    -1t 2t 3t
    .end array-data
    :shorts
    .array-data 2
    -1s 2s 3s
    .end array-data
    :ints
    .array-data 4
    -1 2 3 4
    .end array-data
    :longs
    .array-data 8
    -1L 0x100000000L
    .end array-data
.end method
