extern "C" __global__ void black_scholes(float rate, float volatility, const float* __restrict__ spots,
                                         const float* __restrict__ strikes, const float* __restrict__ terms,
                                         float2* __restrict__ prices, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float spot = spots[i], strike = strikes[i], years = terms[i];
        float spread = volatility * sqrtf(years);
        float drift = (rate + 0.5f * volatility * volatility) * years;
        float d1 = (logf(spot / strike) + drift) / spread;
        float discounted = strike * expf(-rate * years);
        float call = spot * normcdff(d1) - discounted * normcdff(d1 - spread);
        prices[i] = float2{call, call - spot + discounted};
    }
}
