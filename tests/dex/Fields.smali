# Fields of every type. The static ones start with values from the file, which d8 gives to fields that are not final.
.class public LFields;
.super Ljava/lang/Object;

.field static sharedInt:I = 7
.field static sharedFloat:F = 0.5f
.field static sharedLong:J = -8L
.field static sharedDouble:D = 0.25
.field static sharedBoolean:Z = true
.field static sharedByte:B = -9t
.field static sharedChar:C = 'A'
.field static sharedShort:S = -10s
.field static sharedString:Ljava/lang/String; = "initial"
.field ownInt:I
.field ownFloat:F
.field ownLong:J
.field ownDouble:D
.field ownBoolean:Z
.field ownByte:B
.field ownChar:C
.field ownShort:S
.field ownString:Ljava/lang/String;

.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .registers 6
    new-instance v4, LFields;
    invoke-direct {v4}, LFields;-><init>()V
    sget v0, LFields;->sharedInt:I
    invoke-static {v0}, LOut;->put(I)V
    sget v0, LFields;->sharedFloat:F
    invoke-static {v0}, LOut;->put(F)V
    sget-wide v0, LFields;->sharedLong:J
    invoke-static {v0, v1}, LOut;->put(J)V
    sget-wide v0, LFields;->sharedDouble:D
    invoke-static {v0, v1}, LOut;->put(D)V
    sget-boolean v0, LFields;->sharedBoolean:Z
    invoke-static {v0}, LOut;->put(I)V
    sget-byte v0, LFields;->sharedByte:B
    invoke-static {v0}, LOut;->put(I)V
    sget-char v0, LFields;->sharedChar:C
    invoke-static {v0}, LOut;->put(I)V
    sget-short v0, LFields;->sharedShort:S
    invoke-static {v0}, LOut;->put(I)V
    sget-object v0, LFields;->sharedString:Ljava/lang/String;
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V

    const v2, -0x12345678
    iput v2, v4, LFields;->ownInt:I
    sput v2, LFields;->sharedInt:I
    const v2, 1.5f
    iput v2, v4, LFields;->ownFloat:F
    sput v2, LFields;->sharedFloat:F
    const-wide v2, -0x123456789aL
    iput-wide v2, v4, LFields;->ownLong:J
    sput-wide v2, LFields;->sharedLong:J
    const-wide v2, -2.5
    iput-wide v2, v4, LFields;->ownDouble:D
    sput-wide v2, LFields;->sharedDouble:D
    const v2, 1
    iput-boolean v2, v4, LFields;->ownBoolean:Z
    sput-boolean v2, LFields;->sharedBoolean:Z
    const v2, -0x80
    iput-byte v2, v4, LFields;->ownByte:B
    sput-byte v2, LFields;->sharedByte:B
    const v2, 0xffff
    iput-char v2, v4, LFields;->ownChar:C
    sput-char v2, LFields;->sharedChar:C
    const v2, -0x8000
    iput-short v2, v4, LFields;->ownShort:S
    sput-short v2, LFields;->sharedShort:S
    const-string v2, "text"
    iput-object v2, v4, LFields;->ownString:Ljava/lang/String;
    sput-object v2, LFields;->sharedString:Ljava/lang/String;

    iget v0, v4, LFields;->ownInt:I
    invoke-static {v0}, LOut;->put(I)V
    sget v0, LFields;->sharedInt:I
    invoke-static {v0}, LOut;->put(I)V
    iget v0, v4, LFields;->ownFloat:F
    invoke-static {v0}, LOut;->put(F)V
    sget v0, LFields;->sharedFloat:F
    invoke-static {v0}, LOut;->put(F)V
    iget-wide v0, v4, LFields;->ownLong:J
    invoke-static {v0, v1}, LOut;->put(J)V
    sget-wide v0, LFields;->sharedLong:J
    invoke-static {v0, v1}, LOut;->put(J)V
    iget-wide v0, v4, LFields;->ownDouble:D
    invoke-static {v0, v1}, LOut;->put(D)V
    sget-wide v0, LFields;->sharedDouble:D
    invoke-static {v0, v1}, LOut;->put(D)V
    iget-boolean v0, v4, LFields;->ownBoolean:Z
    invoke-static {v0}, LOut;->put(I)V
    sget-boolean v0, LFields;->sharedBoolean:Z
    invoke-static {v0}, LOut;->put(I)V
    iget-byte v0, v4, LFields;->ownByte:B
    invoke-static {v0}, LOut;->put(I)V
    sget-byte v0, LFields;->sharedByte:B
    invoke-static {v0}, LOut;->put(I)V
    iget-char v0, v4, LFields;->ownChar:C
    invoke-static {v0}, LOut;->put(I)V
    sget-char v0, LFields;->sharedChar:C
    invoke-static {v0}, LOut;->put(I)V
    iget-short v0, v4, LFields;->ownShort:S
    invoke-static {v0}, LOut;->put(I)V
    sget-short v0, LFields;->sharedShort:S
    invoke-static {v0}, LOut;->put(I)V
    iget-object v0, v4, LFields;->ownString:Ljava/lang/String;
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    sget-object v0, LFields;->sharedString:Ljava/lang/String;
    invoke-static {v0}, LOut;->put(Ljava/lang/Object;)V
    invoke-static {}, LOut;->endLine()V
    return-void
.end method
