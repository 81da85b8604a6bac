# Tests, jumps of each width in both directions, and both switches.
.class public LBranches;
.super Ljava/lang/Object;

.method public static main([Ljava/lang/String;)V
    .registers 3
    const v0, -1
    const v1, 1
    invoke-static {v0, v1}, LBranches;->compare(II)V
    const v0, 0
    const v1, 0
    invoke-static {v0, v1}, LBranches;->compare(II)V
    const v0, 1
    const v1, -0x80000000
    invoke-static {v0, v1}, LBranches;->compare(II)V
    invoke-static {p0, p0}, LBranches;->identity(Ljava/lang/Object;Ljava/lang/Object;)V
    const/4 v0, 0
    invoke-static {v0, p0}, LBranches;->identity(Ljava/lang/Object;Ljava/lang/Object;)V
    invoke-static {}, LBranches;->jumps()V
    const/4 v0, -3
    :next
    invoke-static {v0}, LBranches;->choose(I)Ljava/lang/String;
    move-result-object v1
    invoke-static {v1}, LOut;->put(Ljava/lang/Object;)V
    add-int/lit8 v0, v0, 1
    const/4 v1, 4
    if-lt v0, v1, :next
    const/high16 v0, -0x80000000
    invoke-static {v0}, LBranches;->choose(I)Ljava/lang/String;
    move-result-object v1
    invoke-static {v1}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static compare(II)V
    .registers 3
    const/4 v0, 1
    if-eq p0, p1, :eq
    const/4 v0, 0
    :eq
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-ne p0, p1, :ne
    const/4 v0, 0
    :ne
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-lt p0, p1, :lt
    const/4 v0, 0
    :lt
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-ge p0, p1, :ge
    const/4 v0, 0
    :ge
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-gt p0, p1, :gt
    const/4 v0, 0
    :gt
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-le p0, p1, :le
    const/4 v0, 0
    :le
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-eqz p0, :eqz
    const/4 v0, 0
    :eqz
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-nez p0, :nez
    const/4 v0, 0
    :nez
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-ltz p0, :ltz
    const/4 v0, 0
    :ltz
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-gez p0, :gez
    const/4 v0, 0
    :gez
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-gtz p0, :gtz
    const/4 v0, 0
    :gtz
    invoke-static {v0}, LOut;->put(I)V
    const/4 v0, 1
    if-lez p0, :lez
    const/4 v0, 0
    :lez
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method

.method static identity(Ljava/lang/Object;Ljava/lang/Object;)V
    .registers 3
    const/4 v0, 0
    if-eq p0, p1, :same
    or-int/lit8 v0, v0, 1
    :same
    if-nez p0, :present
    or-int/lit8 v0, v0, 2
    :present
    invoke-static {v0}, LOut;->put(I)V
    return-void
.end method

.method static jumps()V
    .registers 1
    const/4 v0, 1
    goto/32 :sixth
    :first
    add-int/lit8 v0, v0, 1
    goto/16 :fifth
    :second
    mul-int/lit8 v0, v0, 3
    goto :fourth
    :third
    invoke-static {v0}, LOut;->put(I)V
    invoke-static {}, LOut;->endLine()V
    return-void
    :fourth
    add-int/lit8 v0, v0, 5
    goto :third
    :fifth
    mul-int/lit8 v0, v0, 7
    goto/16 :second
    :sixth
    add-int/lit8 v0, v0, 10
    goto/32 :first
.end method

.method static choose(I)Ljava/lang/String;
    .registers 2
    packed-switch p0, :packed
    sparse-switch p0, :sparse
    const-string v0, "neither"
    return-object v0
    :low
    const-string v0, "low"
    return-object v0
    :high
    const-string v0, "high"
    return-object v0
    :far
    const-string v0, "far"
    return-object v0
    :packed
    .packed-switch -1
    :low
    :high
    :low
    .end packed-switch
    :sparse
    .sparse-switch
    -0x80000000 -> :far
    -3 -> :high
    3 -> :far
    .end sparse-switch
.end method
