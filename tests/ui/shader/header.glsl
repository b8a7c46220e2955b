#ifdef __cplusplus
namespace app {
}
#endif
#ifdef USE_FOG
uniform Fog {
    float density;
};
#endif
